// Plain values: numbers, choices, seeds and colours that do not vary.
#include "reader.h"

#include <stdio.h>
#include <string.h>

static bool is_digit(char letter)
{
    return letter >= '0' && letter <= '9';
}

static const char *past_sign(const char *text, int *sign)
{
    *sign = *text == '-' ? -1 : 1;
    return text + (*text == '-' || *text == '+');
}

// strtod would follow the locale; up to 15 digits, this rounds as it does.
bool fleck_parse_number(const char *text, double *number)
{
    double digits = 0, power = 1;
    int sign, exponent = 0, digit_count = 0;
    text = past_sign(text + strspn(text, " \t"), &sign);
    for (bool fraction = false; is_digit(*text) || (*text == '.' && !fraction); text++) {
        if (*text == '.') {
            fraction = true;
            continue;
        }
        digit_count++;
        if (digits < 1e18) {
            digits = digits * 10 + (*text - '0');
            exponent -= fraction;
        } else {
            exponent += !fraction;
        }
    }
    if (*text == 'e' || *text == 'E') {
        int exponent_sign, written = 0;
        text = past_sign(text + 1, &exponent_sign);
        if (!is_digit(*text))
            return false;
        for (; is_digit(*text); text++)
            written = FLECK_MIN(written * 10 + (*text - '0'), 9999);
        exponent += exponent_sign * written;
    }
    for (int i = FLECK_MAX(exponent, -exponent); i > 0 && digits != 0; i--)
        power *= 10;
    *number = sign * (exponent < 0 ? digits / power : digits * power);
    return digit_count && !text[strspn(text, " \t")];
}

bool fleck_read_number(fleck_reader *reader, const fleck_node *node, const fleck_field *field,
                       double *number)
{
    double value = fleck_node_number(node, 0);
    if (fleck_node_kind_of(node) != FLECK_NODE_NUMBER &&
        !fleck_parse_number(fleck_node_text(node, ""), &value))
        return fleck_refuse_kind(reader, node, "a number");
    unsigned flags = field ? field->flags : 0;
    if (!(fabs(value) < INFINITY))
        return fleck_refuse(reader, "the number is not finite");
    if ((flags & FLECK_FLAG_ABOVE_ZERO) && value <= 0)
        return fleck_refuse(reader, "must be positive, not %.9g", value);
    if ((flags & FLECK_FLAG_HAS_MIN) && value < field->min)
        return fleck_refuse(reader, "must be at least %.9g, not %.9g", field->min, value);
    if ((flags & FLECK_FLAG_HAS_MAX) && value > field->max)
        return fleck_refuse(reader, "must be at most %.9g, not %.9g", field->max, value);
    if (fabs(value) > 1e9)
        return fleck_refuse(reader, "%.9g is too large: numbers lie within ±1e9", value);
    // So small a number is zero, which keeps results apart from the processor's denormal mode.
    if (fabs(value) < 1e-18)
        value = (flags & FLECK_FLAG_ABOVE_ZERO) ? 1e-18 : 0;
    *number = value;
    return true;
}

bool fleck_read_numbers(fleck_reader *reader, const fleck_node *node, const fleck_field *field,
                        int least, int most, float *numbers)
{
    int count = fleck_node_count(node);
    if (fleck_node_kind_of(node) != FLECK_NODE_LIST)
        return fleck_refuse_kind(reader, node, "a list of numbers");
    if (count < least || count > most)
        return fleck_refuse(reader, "expected %d numbers, not %d", count < least ? least : most,
                            count);
    for (int i = 0; i < count; i++) {
        double number = 0;
        fleck_mark mark = fleck_enter_item(reader, i);
        if (!fleck_read_number(reader, fleck_node_child(node, i), field, &number))
            return false;
        fleck_leave(reader, mark);
        numbers[i] = (float)number;
    }
    return true;
}

bool fleck_read_choice(fleck_reader *reader, const fleck_node *node, const char *what,
                       const char *const *choices, int *choice)
{
    const char *text = fleck_node_text(node, NULL);
    if (!text)
        return fleck_refuse_kind(reader, node, "a name");
    for (*choice = 0; choices[*choice]; ++*choice)
        if (fleck_same_word(choices[*choice], text))
            return true;
    return fleck_refuse_name(reader, what, text, fleck_listed_name, choices);
}

bool fleck_read_seed(fleck_reader *reader, const fleck_node *node, uint32_t *salt)
{
    const char *text = fleck_node_text(node, "");
    double number = fleck_node_number(node, 0);
    fleck_node_kind kind = fleck_node_kind_of(node);
    if (kind != FLECK_NODE_TEXT && kind != FLECK_NODE_NUMBER) {
        fleck_enter(reader, "seed");
        return fleck_refuse_kind(reader, node, "a word or a number");
    }
    // 7 and "7" are one seed.
    char whole[32];
    if (kind == FLECK_NODE_NUMBER && number == floor(number) && fabs(number) < 1e18) {
        snprintf(whole, sizeof whole, "%lld", (long long)number);
        *salt = fleck_salt_of(whole);
    } else if (kind == FLECK_NODE_NUMBER) {
        *salt = (uint32_t)fleck_hash_bytes(0, &number, sizeof number);
    } else {
        *salt = fleck_salt_of(text);
    }
    return true;
}

static int hex_digit(char letter)
{
    if (is_digit(letter))
        return letter - '0';
    letter |= 32;
    return letter >= 'a' && letter <= 'f' ? letter - 'a' + 10 : -1;
}

bool fleck_color_parse(const char *text, fleck_color_space space, fleck_color *color)
{
    size_t digits = text && text[0] == '#' ? strlen(++text) : 0;
    if (digits != 3 && digits != 4 && digits != 6 && digits != 8)
        return false;
    size_t each = digits > 4 ? 2 : 1;
    float channels[4] = {1, 1, 1, 1};
    for (size_t i = 0; i < digits / each; i++) {
        int high = hex_digit(text[i * each]), low = hex_digit(text[i * each + each - 1]);
        if (high < 0 || low < 0)
            return false;
        double value = (high * 16 + low) / 255.0;
        channels[i] = (float)(i < 3 && space == FLECK_LINEAR ? fleck_srgb_to_linear(value) : value);
    }
    *color = (fleck_color){channels[0], channels[1], channels[2], channels[3]};
    return true;
}

bool fleck_read_plain_color(fleck_reader *reader, const fleck_node *node, float color[4])
{
    color[3] = 1;
    if (fleck_node_kind_of(node) == FLECK_NODE_LIST)
        return fleck_read_numbers(reader, node, NULL, 3, 4, color);
    fleck_color parsed;
    if (!fleck_color_parse(fleck_node_text(node, NULL),
                           (fleck_color_space)reader->effect->color_space, &parsed))
        return fleck_refuse_kind(reader, node, "a colour such as \"#ff8000\" or [1, 0.5, 0]");
    memcpy(color, &parsed, sizeof parsed);
    return true;
}
