#include "shell.h"

#include <limits.h>
#include <png.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static char folder[PATH_MAX];
static void *pictures[256];
static int picture_count;

static int run_line(const char *line)
{
    pid_t child = fork();
    if (child == 0) {
        if (freopen(".output", "w", stdout) && freopen(".messages", "w", stderr))
            execlp("bash", "bash", "-c", "PATH=\"$1:$PATH\"; eval \"$2\"", "bash",
                   FLECK_COMMAND_DIR, line, NULL);
        _exit(127);
    }
    int status = 0;
    waitpid(child, &status, 0);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

int shell_set_up(void **state)
{
    (void)state;
    snprintf(folder, sizeof folder, "%s/fleck-test-XXXXXX",
             getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp");
    return mkdtemp(folder) ? chdir(folder) : -1;
}

int shell_tear_down(void **state)
{
    (void)state;
    while (picture_count)
        free(pictures[--picture_count]);
    return run_line("rm -r -- \"$PWD\"") || chdir("/") ? -1 : 0;
}

static const char *read_text(const char *path)
{
    static char text[1 << 16];
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    text[fread(text, 1, sizeof text - 1, file)] = 0;
    fclose(file);
    return text;
}

const char *expect(int status, const char *line)
{
    int actual = run_line(line);
    if (actual != status)
        fail_msg("`%s` ended with %d, not %d: %s", line, actual, status, read_text(".messages"));
    return read_text(".output");
}

void expect_message(int status, const char *line, const char *words)
{
    expect(status, line);
    const char *messages = read_text(".messages");
    if (!strstr(messages, words))
        fail_msg("`%s` did not say \"%s\", but: %s", line, words, messages);
}

void write_json(const char *path, const char *text)
{
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    for (; *text; text++)
        fputc(*text == '\'' ? '"' : *text, file);
    fclose(file);
}

image read_png(const char *path)
{
    png_image png = {.version = PNG_IMAGE_VERSION};
    if (!png_image_begin_read_from_file(&png, path))
        fail_msg("%s: %s", path, png.message);
    png.format = PNG_FORMAT_RGBA;
    image picture = {(int)png.width, (int)png.height, malloc(PNG_IMAGE_SIZE(png))};
    assert_in_range(picture_count, 0, 255);
    pictures[picture_count++] = picture.pixels;
    assert_true(png_image_finish_read(&png, NULL, picture.pixels, 0, NULL));
    return picture;
}

const uint8_t *pixel_at(image picture, int column, int row)
{
    return picture.pixels[row * picture.width + column];
}

int count_covered(image picture)
{
    int count = 0;
    for (int i = 0; i < picture.width * picture.height; i++)
        count += picture.pixels[i][3] > 0;
    return count;
}

double alpha_difference(image a, image b)
{
    double sum = 0;
    for (int i = 0; i < a.width * a.height; i++)
        sum += abs(a.pixels[i][3] - b.pixels[i][3]);
    return sum / (a.width * a.height);
}
