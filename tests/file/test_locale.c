// A game may have set a locale whose decimal point is a comma.
#include "scratch.h"

#include <locale.h>

TEST(a_decimal_comma_changes_no_value_and_no_byte)
{
    write_text("in.json",
               "{'emitters': [{'emission': {'rate': 20.5}, 'start': {'speed': '1.25e-1'}}]}");
    uint64_t hashes[2];
    char saved[2][512];
    for (int comma = 0; comma < 2; comma++) {
        assert_non_null(setlocale(LC_ALL, comma ? "de_DE.UTF-8" : "C"));
        assert_string_equal(localeconv()->decimal_point, comma ? "," : ".");
        hashes[comma] = hash_of(fleck_effect_load("in.json", NULL, NULL));
        fleck_description *description = fleck_description_load("in.json", NULL, NULL);
        fleck_description_tidy(description, NULL);
        fleck_node_print(fleck_description_root(description), saved[comma], sizeof saved[comma]);
        fleck_description_destroy(description);
    }
    assert_int_equal(hashes[1], hashes[0]);
    assert_string_equal(saved[1], saved[0]);
    assert_holds(saved[1], "\"rate\": 20.5");
    assert_holds(saved[1], "\"speed\": 0.125");
}

int main(void)
{
    const struct CMUnitTest tests[] = {SCRATCH_CASE(a_decimal_comma_changes_no_value_and_no_byte)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
