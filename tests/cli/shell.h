// Runs the fleck command as a user does, from a shell in an empty folder.
#ifndef SHELL_H
#define SHELL_H

#include "testing.h"

#include <stdbool.h>

// Each test has a folder of its own, and `fleck` on its PATH.
#define SHELL_CASE(name) cmocka_unit_test_setup_teardown(name, shell_set_up, shell_tear_down)
int shell_set_up(void **state);
int shell_tear_down(void **state);

// Fails unless the line ends with this status. Returns its output, valid until the next call.
const char *expect(int status, const char *line);
// The same, and its messages must hold `words`.
void expect_message(int status, const char *line, const char *words);

// Single quotes become double ones.
void write_json(const char *path, const char *text);

typedef struct image {
    int width, height;
    uint8_t (*pixels)[4];
} image;

// Valid until the test ends.
image read_png(const char *path);
const uint8_t *pixel_at(image picture, int column, int row);
int count_covered(image picture);
double alpha_difference(image a, image b); // the mean

#endif
