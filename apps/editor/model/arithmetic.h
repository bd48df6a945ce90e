// What is typed into a number's box.
#ifndef EDITOR_ARITHMETIC_H
#define EDITOR_ARITHMETIC_H

#include <stdbool.h>

// Numbers, with a point or a comma, and + - * / ^ ( ). A text that begins with * or /, or with +=
// or -=, goes on from `current`. False unless all of it makes a finite number.
bool arithmetic_evaluate(const char *text, double current, double *result);
bool arithmetic_goes_on(const char *text);

#endif
