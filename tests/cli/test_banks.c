// Banks on the command line.
#include "shell.h"

#define HASH " --time 1 --hash"

// fx/fire and fx/smoke share art.png. They are in all.bank.
static void write_bank(void)
{
    write_json("plain.json", "{'emitters': [{'emission': {'rate': 50}}]}");
    expect(0, "mkdir fx; fleck render plain.json --time 1 --size 64x64 -o fx/art.png");
    write_json("fx/fire.fleck.json",
               "{'emitters': [{'emission': {'rate': 9}, 'render': {'texture': 'art.png'}}]}");
    write_json("fx/smoke.fleck.json",
               "{'emitters': [{'emission': {'rate': 20}, 'render': {'texture': 'art.png'}}]}");
    expect(0, "fleck pack fx -o all.bank");
}

TEST(an_effect_in_a_bank_goes_wherever_its_file_does)
{
    write_bank();
    expect(0, "test $(stat -c %s all.bank) -lt $((64 * 64 * 4 + 1000))");
    expect(0, "fleck sim fx/smoke.fleck.json" HASH
              " >hash; fleck sim fx/smoke.fleck.json --time 0.5 --save saved; rm -r fx");

    expect(0, "fleck sim all.bank:smoke" HASH " | cmp - hash");
    expect(0, "fleck sim all.bank:smoke --resume saved --time 1");
    expect(0, "fleck pack all.bank:smoke -o one.pack && fleck sim one.pack" HASH " | cmp - hash");
    expect(0, "fleck pack all.bank plain.json -o more.bank && fleck sim more.bank:smoke" HASH
              " | cmp - hash");
    expect(0, "fleck import all.bank:smoke -o out.json && fleck sim out.json" HASH " | cmp - hash");
    assert_string_equal(expect(0, "fleck check more.bank | cut -d' ' -f1"),
                        "more.bank:fire:\nmore.bank:smoke:\nmore.bank:plain:\n");
}

TEST(mistakes_are_named)
{
    write_bank();
    expect_message(1, "fleck sim all.bank:smok" HASH,
                   "all.bank: unknown effect \"smok\"; did you mean \"smoke\"?");
    expect_message(1, "fleck sim all.bank" HASH, "as in \"all.bank:NAME\"");
    expect_message(1, "fleck sim none.bank:fire" HASH, "none.bank: there is no such file");
    expect_message(1, "fleck sim plain.json:fire" HASH, "plain.json: not a bank");
    expect_message(1, "head -c 999 all.bank >cut.bank; fleck check cut.bank",
                   "cut.bank: the bank is cut short");

    expect_message(2, "fleck pack plain.json plain.json -o two.pack",
                   "several effects need a bank");
    expect_message(1, "fleck pack fx all.bank:fire -o two.bank", "it would be \"fire\"");
    expect_message(1, "fleck pack all.bank:fire -o all.bank", "would replace the input");
}

TEST(the_command_finds_textures_that_are_left_out_beside_the_bank)
{
    write_bank();
    expect(
        0,
        "fleck pack fx --no-textures -o fx/bare.bank && test $(stat -c %s fx/bare.bank) -lt 1000");
    expect(0, "fleck check fx/bare.bank");
    expect_message(1, "rm fx/art.png; fleck check fx/bare.bank:fire",
                   "the bank leaves this texture to the game");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SHELL_CASE(an_effect_in_a_bank_goes_wherever_its_file_does),
        SHELL_CASE(mistakes_are_named),
        SHELL_CASE(the_command_finds_textures_that_are_left_out_beside_the_bank),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
