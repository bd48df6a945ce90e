// Parses an expression into a program, by precedence climbing.
#include "expression.h"
#include "reader.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { MAX_EXPRESSION_NESTING = 100, MAX_WORD = 128 };

#define FROM_EMITTER (~0U << FLECK_FOR_EMITTER)
#define FROM_BIRTH (~0U << FLECK_AT_BIRTH)
#define ONLY_IN_LIFE (1U << FLECK_IN_LIFE)
#define ANYWHERE (~0U)

// A value or a function.
typedef struct builtin_word {
    const char *name;
    fleck_instruction instruction;
    unsigned occasions; // a bit for each that has it
    unsigned depends;
} builtin_word;

static const builtin_word builtin_words[] = {
    {"time", {FLECK_OP_TIME, 0, 0}, FROM_EMITTER, FLECK_BY_CLOCK},
    {"id", {FLECK_OP_ID, 0, 0}, FROM_BIRTH, FLECK_BY_ID},
    {"age", {FLECK_OP_AGE, 0, 0}, ONLY_IN_LIFE, FLECK_BY_AGE},
    {"lifetime", {FLECK_OP_LIFETIME, 0, 0}, ONLY_IN_LIFE, FLECK_BY_AGE},
    {"life", {FLECK_OP_LIFE, 0, 0}, ONLY_IN_LIFE | 1U << FLECK_ALONG_STRIP, FLECK_BY_X},
    {"speed", {FLECK_OP_SPEED, 0, 0}, ONLY_IN_LIFE, FLECK_BY_SPEED},
    {"x", {FLECK_OP_POSITION, 0, 0}, ONLY_IN_LIFE, FLECK_BY_POSITION},
    {"y", {FLECK_OP_POSITION, 1, 0}, ONLY_IN_LIFE, FLECK_BY_POSITION},
    {"z", {FLECK_OP_POSITION, 2, 0}, ONLY_IN_LIFE, FLECK_BY_POSITION},
    {"vx", {FLECK_OP_VELOCITY, 0, 0}, ONLY_IN_LIFE, FLECK_BY_SPEED},
    {"vy", {FLECK_OP_VELOCITY, 1, 0}, ONLY_IN_LIFE, FLECK_BY_SPEED},
    {"vz", {FLECK_OP_VELOCITY, 2, 0}, ONLY_IN_LIFE, FLECK_BY_SPEED},
    {"pi", {FLECK_OP_CONSTANT, 0, (float)(FLECK_TAU / 2)}, ANYWHERE, 0},
    {"abs", {FLECK_OP_ABS, 0, 0}, ANYWHERE, 0},
    {"clamp", {FLECK_OP_CLAMP, 0, 0}, ANYWHERE, 0},
    {"cos", {FLECK_OP_COS, 0, 0}, ANYWHERE, 0},
    {"exp", {FLECK_OP_EXP, 0, 0}, ANYWHERE, 0},
    {"floor", {FLECK_OP_FLOOR, 0, 0}, ANYWHERE, 0},
    {"fract", {FLECK_OP_FRACT, 0, 0}, ANYWHERE, 0},
    {"max", {FLECK_OP_MAX, 0, 0}, ANYWHERE, 0},
    {"min", {FLECK_OP_MIN, 0, 0}, ANYWHERE, 0},
    {"mix", {FLECK_OP_MIX, 0, 0}, ANYWHERE, 0},
    {"noise", {FLECK_OP_NOISE, 0, 0}, ANYWHERE, 0},
    {"pow", {FLECK_OP_POW, 0, 0}, ANYWHERE, 0},
    {"random", {FLECK_OP_RANDOM, 0, 0}, FROM_EMITTER, FLECK_BY_KEY},
    {"sin", {FLECK_OP_SIN, 0, 0}, ANYWHERE, 0},
    {"smoothstep", {FLECK_OP_SMOOTHSTEP, 0, 0}, ANYWHERE, 0},
    {"sqrt", {FLECK_OP_SQRT, 0, 0}, ANYWHERE, 0},
    {"step", {FLECK_OP_AT_MOST, 0, 0}, ANYWHERE, 0},
};

// A sign comes before those that it begins with.
static const struct binary_operator {
    const char *sign;
    int precedence;
    fleck_operation operation;
} binary_operators[] = {
    {"||", 1, FLECK_OP_OR},       {"&&", 2, FLECK_OP_AND},     {"==", 3, FLECK_OP_EQUAL},
    {"!=", 3, FLECK_OP_UNEQUAL},  {"<=", 4, FLECK_OP_AT_MOST}, {">=", 4, FLECK_OP_AT_LEAST},
    {"<", 4, FLECK_OP_LESS},      {">", 4, FLECK_OP_GREATER},  {"+", 5, FLECK_OP_ADD},
    {"-", 5, FLECK_OP_SUBTRACT},  {"*", 6, FLECK_OP_MULTIPLY}, {"/", 6, FLECK_OP_DIVIDE},
    {"%", 6, FLECK_OP_REMAINDER},
};

typedef struct expression_parser {
    const char *text, *at;
    const fleck_vocabulary *vocabulary;
    fleck_parsed *parsed;
    int nesting, height;
} expression_parser;

static bool variable_is_offered(const fleck_vocabulary *vocabulary, const fleck_variable *variable)
{
    return variable->is_number && (variable->load.operation == FLECK_OP_PARAMETER ||
                                   vocabulary->occasion >= FLECK_AT_BIRTH);
}

const char *fleck_vocabulary_name(const void *vocabulary, int index)
{
    const fleck_vocabulary *known = vocabulary;
    for (int i = 0; i < known->count; i++)
        if (variable_is_offered(known, &known->variables[i]) && index-- == 0)
            return known->variables[i].name;
    for (int i = 0; i < FLECK_COUNT_OF(builtin_words); i++)
        if ((builtin_words[i].occasions >> known->occasion & 1) && index-- == 0)
            return builtin_words[i].name;
    return NULL;
}

static bool continues_character(char byte)
{
    return ((unsigned char)byte & 0xC0) == 0x80;
}

static int count_characters(const char *from, const char *to)
{
    int count = 0;
    for (; from < to; from++)
        count += from[0] && !continues_character(from[0]);
    return count;
}

static bool parser_fail(expression_parser *parser, const char *at, const char *format, ...)
    FLECK_PRINTF(3);

static bool parser_fail(expression_parser *parser, const char *at, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(parser->parsed->cause, sizeof parser->parsed->cause, format, arguments);
    va_end(arguments);
    parser->parsed->column = 1 + count_characters(parser->text, at);
    return false;
}

static bool parser_expected(expression_parser *parser, const char *what)
{
    const char *at = parser->at;
    if (!*at)
        return parser_fail(parser, at, "expected %s, but the expression ends", what);

    int length = 1;
    while (length < 4 && continues_character(at[length]))
        length++;
    return parser_fail(parser, at, "expected %s, not \"%.*s\"%s", what, length, at,
                       *at == '^' ? "; a power is pow(a, b)" : "");
}

static void skip_blanks(expression_parser *parser)
{
    parser->at += strspn(parser->at, " \t\r\n");
}

static bool take_sign(expression_parser *parser, char sign)
{
    skip_blanks(parser);
    if (*parser->at != sign)
        return false;
    parser->at++;
    return true;
}

static bool emit_instruction(expression_parser *parser, fleck_instruction instruction)
{
    fleck_parsed *parsed = parser->parsed;
    parser->height += 1 - operand_count((fleck_operation)instruction.operation);
    if (parser->height > FLECK_EXPRESSION_STACK || parsed->length == FLECK_MAX_EXPRESSION)
        return parser_fail(parser, parser->at, "it is nested too deeply");
    parsed->code[parsed->length++] = instruction;
    return true;
}

static bool emit_operation(expression_parser *parser, fleck_operation operation)
{
    return emit_instruction(parser, (fleck_instruction){.operation = (uint16_t)operation});
}

static bool is_numeral(char letter)
{
    return letter >= '0' && letter <= '9';
}

// Any character beyond ASCII counts as a letter.
static bool is_word_letter(char letter)
{
    const int lower = letter | 32;
    return (lower >= 'a' && lower <= 'z') || letter == '_' || (unsigned char)letter >= 0x80;
}

static bool parse_numeral(expression_parser *parser)
{
    const char *start = parser->at, *end = start + strspn(start, "0123456789.");
    if (*end == 'e' || *end == 'E') {
        const char *digits = end + 1 + (end[1] == '+' || end[1] == '-');
        if (is_numeral(*digits))
            end = digits + strspn(digits, "0123456789");
    }

    char text[FLECK_MAX_EXPRESSION + 1];
    double value = 0;
    snprintf(text, sizeof text, "%.*s", (int)(end - start), start);
    if (!fleck_parse_number(text, &value))
        return parser_fail(parser, start, "\"%.40s\" is not a number", text);
    if (!(value <= 1e9))
        return parser_fail(parser, start, "%.40s is too large: numbers lie within ±1e9", text);

    parser->at = end;
    return emit_instruction(
        parser, (fleck_instruction){FLECK_OP_CONSTANT, 0, (float)fleck_held_result(value)});
}

static bool parse_choice(expression_parser *parser);

// From after the opening bracket.
static bool parse_arguments(expression_parser *parser, const builtin_word *word, const char *start)
{
    const int wanted = operand_count((fleck_operation)word->instruction.operation);
    int count = 0;
    if (!take_sign(parser, ')')) {
        do {
            if (!parse_choice(parser))
                return false;
            count++;
        } while (take_sign(parser, ','));
        if (!take_sign(parser, ')'))
            return parser_expected(parser, "\",\" or \")\"");
    }
    return count == wanted || parser_fail(parser, start, "`%s` takes %d argument%s, not %d",
                                          word->name, wanted, wanted == 1 ? "" : "s", count);
}

static bool refuse_on_occasion(expression_parser *parser, const char *start, const char *name)
{
    static const char *const reasons[] = {
        [FLECK_FOR_INSTANCE] = "this is the same for all particles, and can read only parameters",
        [FLECK_FOR_EMITTER] = "this belongs to the emitter, and to no particle",
        [FLECK_ALONG_STRIP] = "this runs along a trail, where `life` goes from head to tail",
        [FLECK_AT_BIRTH] = "this is taken before a particle is born; use it in a module"};
    FLECK_ASSERT(parser->vocabulary->occasion < FLECK_IN_LIFE);
    return parser_fail(parser, start, "`%.80s` is not known here: %s", name,
                       reasons[parser->vocabulary->occasion]);
}

static bool parse_variable(expression_parser *parser, const fleck_variable *variable,
                           const char *start)
{
    if (!variable->is_number)
        return parser_fail(parser, start, "the parameter \"%.80s\" is not a number",
                           variable->name);
    if (!variable_is_offered(parser->vocabulary, variable))
        return refuse_on_occasion(parser, start, variable->name);

    const bool parameter = variable->load.operation == FLECK_OP_PARAMETER;
    parser->parsed->depends |= parameter ? FLECK_BY_PARAMETER : FLECK_BY_ATTRIBUTE;
    return emit_instruction(parser, variable->load);
}

static bool parse_builtin(expression_parser *parser, const builtin_word *word, const char *start,
                          bool called)
{
    const bool function = operand_count((fleck_operation)word->instruction.operation) > 0;
    if (!(word->occasions >> parser->vocabulary->occasion & 1))
        return refuse_on_occasion(parser, start, word->name);
    if (called && !function)
        return parser_fail(parser, start, "`%s` is not a function", word->name);
    if (function && !called)
        return parser_fail(parser, start, "`%s` is a function: write %s(…)", word->name,
                           word->name);

    parser->parsed->depends |= word->depends;
    return (!called || parse_arguments(parser, word, start)) &&
           emit_instruction(parser, word->instruction);
}

// The effect's own names come first, so that a later release's word cannot change a file's meaning.
static bool parse_word(expression_parser *parser)
{
    const fleck_vocabulary *vocabulary = parser->vocabulary;
    const char *start = parser->at;
    while (is_word_letter(*parser->at) || is_numeral(*parser->at))
        parser->at++;
    const size_t length = (size_t)(parser->at - start);
    const bool called = take_sign(parser, '(');

    for (int i = 0; i < vocabulary->count; i++) {
        const fleck_variable *variable = &vocabulary->variables[i];
        if (!called && !strncmp(variable->name, start, length) && !variable->name[length])
            return parse_variable(parser, variable, start);
    }
    for (int i = 0; i < FLECK_COUNT_OF(builtin_words); i++)
        if (!strncmp(builtin_words[i].name, start, length) && !builtin_words[i].name[length])
            return parse_builtin(parser, &builtin_words[i], start, called);

    char name[MAX_WORD];
    snprintf(name, sizeof name, "%.*s", (int)length, start);
    fleck_explain_unknown(parser->parsed->cause, called ? "function" : "name", name,
                          fleck_vocabulary_name, vocabulary);
    parser->parsed->column = 1 + count_characters(parser->text, start);
    return false;
}

static bool go_deeper(expression_parser *parser)
{
    return ++parser->nesting <= MAX_EXPRESSION_NESTING ||
           parser_fail(parser, parser->at, "it is nested more than %d deep",
                       MAX_EXPRESSION_NESTING);
}

static bool parse_operand(expression_parser *parser)
{
    skip_blanks(parser);
    const char first = *parser->at;
    if (is_numeral(first) || first == '.')
        return parse_numeral(parser);
    if (is_word_letter(first))
        return parse_word(parser);
    if (take_sign(parser, '('))
        return parse_choice(parser) && (take_sign(parser, ')') || parser_expected(parser, "\")\""));
    if (first != '-' && first != '+' && first != '!')
        return parser_expected(parser, "a number, a name or \"(\"");

    parser->at++;
    if (!go_deeper(parser) || !parse_operand(parser))
        return false;
    parser->nesting--;
    return first == '+' || emit_operation(parser, first == '-' ? FLECK_OP_NEGATE : FLECK_OP_NOT);
}

static const struct binary_operator *next_operator(expression_parser *parser)
{
    skip_blanks(parser);
    for (int i = 0; i < FLECK_COUNT_OF(binary_operators); i++)
        if (!strncmp(parser->at, binary_operators[i].sign, strlen(binary_operators[i].sign)))
            return &binary_operators[i];
    return NULL;
}

// Operands, joined by operators of `precedence` or higher.
static bool parse_operators(expression_parser *parser, int precedence)
{
    if (!parse_operand(parser))
        return false;
    for (;;) {
        const struct binary_operator *next = next_operator(parser);
        if (!next || next->precedence < precedence)
            return true;

        parser->at += strlen(next->sign);
        if (!parse_operators(parser, next->precedence + 1) ||
            !emit_operation(parser, next->operation))
            return false;
    }
}

static bool parse_choice(expression_parser *parser)
{
    if (!go_deeper(parser) || !parse_operators(parser, 1))
        return false;
    if (take_sign(parser, '?')) {
        if (!parse_choice(parser))
            return false;
        if (!take_sign(parser, ':'))
            return parser_expected(parser, "\":\"");
        if (!parse_choice(parser) || !emit_operation(parser, FLECK_OP_SELECT))
            return false;
    }
    parser->nesting--;
    return true;
}

bool fleck_parse_expression(const char *text, const fleck_vocabulary *vocabulary,
                            fleck_parsed *parsed)
{
    expression_parser parser = {text, text, vocabulary, parsed, 0, 0};
    parsed->length = parsed->column = 0;
    parsed->depends = 0;
    if (count_characters(text, text + strlen(text)) > FLECK_MAX_EXPRESSION) {
        parser_fail(&parser, text, "an expression has at most 1,024 characters");
        parsed->column = FLECK_MAX_EXPRESSION + 1;
        return false;
    }
    return parse_choice(&parser) && (!*parser.at || parser_expected(&parser, "an operator"));
}
