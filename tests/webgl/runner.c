// The calls of cmocka.h that the GL tests make. Debian has no cmocka library for WebAssembly.
#include "testing.h"

#include <stdio.h>
#include <string.h>

enum { PASSED, FAILED, SKIPPED };

static jmp_buf test_exit;

void print_message(const char *const format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vprintf(format, arguments);
    va_end(arguments);
}

void print_error(const char *const format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
}

void _fail(const char *const file, const int line)
{
    print_error("%s:%d: failure\n", file, line);
    longjmp(test_exit, FAILED);
}

void _skip(const char *const file, const int line)
{
    (void)file;
    (void)line;
    longjmp(test_exit, SKIPPED);
}

void _assert_true(const LargestIntegralType result, const char *const expression,
                  const char *const file, const int line)
{
    if (result)
        return;
    print_error("%s\n", expression);
    _fail(file, line);
}

void _assert_int_equal(const LargestIntegralType a, const LargestIntegralType b,
                       const char *const file, const int line)
{
    if (a == b)
        return;
    print_error("%#llx != %#llx\n", (unsigned long long)a, (unsigned long long)b);
    _fail(file, line);
}

void _assert_memory_equal(const void *const a, const void *const b, const size_t size,
                          const char *const file, const int line)
{
    _assert_true(memcmp(a, b, size) == 0, "the bytes differ", file, line);
}

static int outcome_of(const struct CMUnitTest *test, void **state)
{
    switch (setjmp(test_exit)) {
    case 0:
        test->test_func(state);
        return PASSED;
    case SKIPPED:
        return SKIPPED;
    default:
        return FAILED;
    }
}

int _cmocka_run_group_tests(const char *group_name, const struct CMUnitTest *const tests,
                            const size_t num_tests, CMFixtureFunction group_setup,
                            CMFixtureFunction group_teardown)
{
    static const char *const outcomes[] = {"passed", "FAILED", "skipped"};
    if (group_setup || group_teardown) {
        print_error("%s: a group can have no fixture here\n", group_name);
        return 1;
    }

    int failures = 0;
    for (const struct CMUnitTest *test = tests; test < tests + num_tests; test++) {
        void *state = NULL;
        int outcome = FAILED;
        if (!test->setup_func || test->setup_func(&state) == 0) {
            outcome = outcome_of(test, &state);
            if (test->teardown_func && test->teardown_func(&state) != 0)
                outcome = FAILED;
        }

        print_message("%s: %s\n", outcomes[outcome], test->name);
        if (outcome == FAILED)
            failures++;
    }
    return failures;
}
