#include "expressions.h"

#include <string.h>

static bool is_digit(char letter)
{
    return letter >= '0' && letter <= '9';
}

static bool is_of_word(char letter)
{
    const int lower = letter | 32;
    return (lower >= 'a' && lower <= 'z') || letter == '_' || (unsigned char)letter >= 0x80 ||
           is_digit(letter);
}

// Of a name, or of a run that begins with a digit, such as "1e5".
static size_t word_length(const char *at)
{
    const bool numeral = is_digit(*at);
    size_t length = 0;
    while (is_of_word(at[length]) || (numeral && at[length] == '.'))
        length++;
    return length;
}

bool expression_can_name(const char *name)
{
    return *name && !is_digit(*name) && !name[word_length(name)];
}

int expression_replace(const char *text, const char *name, const char *to, fleck_text *result)
{
    int uses = 0;
    for (const char *at = text; *at;) {
        const size_t length = FLECK_MAX(word_length(at), 1);
        const bool called = at[length + strspn(at + length, " \t\r\n")] == '(';
        const bool named = !called && expression_can_name(name) && length == strlen(name) &&
                           !strncmp(at, name, length);
        if (result)
            fleck_text_append(result, named ? to : at, named ? strlen(to) : length);
        uses += named;
        at += length;
    }
    return uses;
}

size_t expression_offset(const char *text, int column)
{
    size_t offset = 0;
    for (; column > 1 && text[offset]; column--)
        offset += (size_t)FLECK_MAX(fleck_utf8_length(text + offset), 1);
    return offset;
}

void expression_complete(const fleck_node *root, const char *place, const fleck_field *field,
                         const char *text, size_t cursor, completions *found)
{
    cursor = FLECK_MIN(cursor, strlen(text));
    *found = (completions){.start = cursor};
    while (found->start > 0 && is_of_word(text[found->start - 1]))
        found->start--;
    found->end = found->start + word_length(text + found->start);

    const char *name;
    for (int i = 0; (name = fleck_expression_name(root, place, field, i)); i++)
        if (found->count < MAX_COMPLETIONS && expression_can_name(name) &&
            !strncmp(name, text + found->start, cursor - found->start))
            found->names[found->count++] = name;
}

const char *expression_help(const char *name)
{
    static const char *const lines[] = {
        "time: seconds since the instance began",
        "id: the particle's birth number",
        "age: the particle's, in seconds",
        "lifetime: the particle's, in seconds",
        "life: from 0 at birth to 1 at death",
        "speed: the particle's",
        "x: of the particle's position",
        "y: of the particle's position",
        "z: of the particle's position",
        "vx: of the particle's velocity",
        "vy: of the particle's velocity",
        "vz: of the particle's velocity",
        "pi: half a turn, in radians",
        "abs(x): without its sign",
        "clamp(x, low, high): held between the two",
        "cos(radians)",
        "exp(x): e to that power",
        "floor(x): rounded down",
        "fract(x): what lies after the point",
        "max(a, b)",
        "min(a, b)",
        "mix(a, b, t): from a to b as t goes from 0 to 1",
        "noise(x, y, z): smooth, from -1 to 1",
        "pow(x, power)",
        "random(n): from 0 to 1, one for each particle and n",
        "sin(radians)",
        "smoothstep(from, to, x): eases from 0 to 1 between the two",
        "sqrt(x)",
        "step(edge, x): 0 below the edge, and 1 from there",
    };
    for (int i = 0; i < FLECK_COUNT_OF(lines); i++)
        if (word_length(lines[i]) == strlen(name) && !strncmp(lines[i], name, strlen(name)))
            return lines[i];
    return NULL;
}

bool expression_is_function(const char *name)
{
    const char *help = expression_help(name);
    return help && help[strlen(name)] == '(';
}
