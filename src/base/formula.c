#include "base/formula.h"

#include "base/formula_instructions.h"
#include "base/memory.h"
#include "base/words.h"

#include <ctype.h>
#include <string.h>

typedef struct {
    const char *at;
    int depth;
    Formula *formula;
} Parser;

static Instruction *emit(Parser *parser, Instruction instruction) {
    Instruction *place = &parser->formula->instructions[parser->formula->count++];
    *place = instruction;
    return place;
}

static char peek(Parser *parser) {
    while (isspace((unsigned char)*parser->at))
        parser->at++;
    return *parser->at;
}

static bool accept(Parser *parser, char symbol) {
    bool found = peek(parser) == symbol;
    parser->at += found;
    return found;
}

static bool fail_expecting(Parser *parser, const char *wanted) {
    if (peek(parser) == '$')
        return FAIL("$ is not replaced within quotes or formulas; write v_name for a variable");
    if (!*parser->at)
        return FAIL("the formula ends where %s should follow", wanted);
    return FAIL("expected %s at '%.40s'", wanted, parser->at);
}

static bool expect(Parser *parser, char symbol) {
    return accept(parser, symbol) || fail_expecting(parser, (char[]){'\'', symbol, '\'', 0});
}

static bool parse_expression(Parser *parser, int least_precedence);

static bool parse_number(Parser *parser) {
    char *end = NULL;
    (void)strtod(parser->at, &end);
    char *digits = memory_printf("%.*s", (int)(end - parser->at), parser->at);
    double number = 0;
    bool valid = text_to_number(digits, &number);
    free(digits);
    if (!valid)
        return fail_expecting(parser, "a finite decimal number");
    parser->at = end;
    emit(parser, (Instruction){PUSH_NUMBER, .number = number});
    return true;
}

/* Only the chosen branch is evaluated, so that the condition can guard a division. */
static bool parse_ternary(Parser *parser) {
    TRY(parse_expression(parser, 0) && expect(parser, ','));
    Instruction *to_second = emit(parser, (Instruction){.kind = BEGIN_IF});
    TRY(parse_expression(parser, 0) && expect(parser, ','));
    Instruction *to_end = emit(parser, (Instruction){.kind = BEGIN_ELSE});
    to_second->target = parser->formula->count;
    TRY(parse_expression(parser, 0) && expect(parser, ')'));
    to_end->target = parser->formula->count;
    emit(parser, (Instruction){.kind = END_IF});
    return true;
}

/* After the opening parenthesis. */
static bool parse_call(Parser *parser, const Operation *function) {
    if (function->code == OP_TERNARY)
        return parse_ternary(parser);
    int count = 0;
    do {
        TRY(parse_expression(parser, 0));
        count++;
    } while (accept(parser, ','));
    TRY(expect(parser, ')'));
    if (count != function->operand_count)
        return FAIL("%s() takes %d, not %d, arguments", function->name, function->operand_count,
                    count);
    emit(parser, (Instruction){APPLY, .operation = function});
    return true;
}

/* Up to a comma or a closing parenthesis that belongs to none within the word. */
static char *take_word(Parser *parser) {
    peek(parser);
    const char *start = parser->at;
    for (int depth = 0; *parser->at && (depth > 0 || !strchr(",)", *parser->at)); parser->at++)
        depth += (*parser->at == '(') - (*parser->at == ')');
    int length = (int)(parser->at - start);
    while (length > 0 && isspace((unsigned char)start[length - 1]))
        length--;
    return memory_printf("%.*s", length, start);
}

/* After the opening parenthesis. */
static bool parse_words(Parser *parser, FormulaTerm *term) {
    term->is_call = true;
    if (accept(parser, ')'))
        return true;
    do {
        if (term->word_count == MOST_FUNCTION_WORDS)
            return FAIL("%.40s() has too many arguments", term->name);
        term->words[term->word_count++] = take_word(parser);
    } while (accept(parser, ','));
    return expect(parser, ')');
}

/* With its indices, if it has any. */
static bool take_name(Parser *parser, char **name) {
    const char *start = parser->at;
    while (isalnum((unsigned char)*parser->at) || *parser->at == '_')
        parser->at++;
    while (*parser->at == '[') {
        const char *close = strchr(parser->at, ']');
        if (!close)
            return FAIL("the index of '%.40s' lacks its closing bracket", start);
        parser->at = close + 1;
    }
    *name = memory_printf("%.*s", (int)(parser->at - start), start);
    return true;
}

static bool parse_name(Parser *parser) {
    char *name = NULL;
    TRY(take_name(parser, &name));
    bool is_call = accept(parser, '(');
    const Operation *function = is_call ? formula_function(name) : NULL;
    double constant = 0;
    if (!function && (is_call || !formula_constant(name, &constant))) {
        Instruction *push = emit(parser, (Instruction){PUSH_TERM, .term = {.name = name}});
        return !is_call || parse_words(parser, &push->term);
    }
    free(name);
    if (function)
        return parse_call(parser, function);
    emit(parser, (Instruction){PUSH_NUMBER, .number = constant});
    return true;
}

static bool parse_primary(Parser *parser) {
    unsigned char first = (unsigned char)peek(parser);
    if (isdigit(first) || first == '.')
        return parse_number(parser);
    if (isalpha(first))
        return parse_name(parser);
    if (!accept(parser, '('))
        return fail_expecting(parser, "a number, a name or '('");
    TRY(parse_expression(parser, 0));
    return expect(parser, ')');
}

static bool parse_operand(Parser *parser) {
    if (++parser->depth > DEEPEST_FORMULA)
        return FAIL("the formula is nested more than %d deep", DEEPEST_FORMULA);
    peek(parser);
    const Operation *sign = formula_unary_operator(parser->at);
    parser->at += sign != NULL;
    TRY(sign ? parse_operand(parser) : parse_primary(parser));
    if (sign)
        emit(parser, (Instruction){APPLY, .operation = sign});
    parser->depth--;
    return true;
}

/* Precedence climbing. */
static bool parse_expression(Parser *parser, int least_precedence) {
    TRY(parse_operand(parser));
    while (peek(parser)) {
        const Operation *operation = formula_binary_operator(parser->at);
        if (!operation || operation->precedence < least_precedence)
            break;
        parser->at += strlen(operation->name);
        TRY(parse_expression(parser, operation->precedence + 1));
        emit(parser, (Instruction){APPLY, .operation = operation});
    }
    return true;
}

bool formula_compile(const char *text, Formula **formula) {
    Parser parser = {.at = text, .formula = NEW(Formula)};
    /* Each instruction stands for at least one character. */
    parser.formula->instructions = memory_zeroed(strlen(text), sizeof(Instruction));
    if (parse_expression(&parser, 0) &&
        (!peek(&parser) || fail_expecting(&parser, "an operator"))) {
        *formula = parser.formula;
        return true;
    }
    formula_free(parser.formula);
    return false;
}

void formula_free(Formula *formula) {
    if (!formula)
        return;
    for (int i = 0; i < formula->count; i++) {
        FormulaTerm *term = &formula->instructions[i].term;
        free(term->name);
        for (int k = 0; k < term->word_count; k++)
            free(term->words[k]);
    }
    free(formula->instructions);
    free(formula);
}

const FormulaTerm *formula_next_term(const Formula *formula, int *place) {
    while (*place < formula->count) {
        const Instruction *instruction = &formula->instructions[(*place)++];
        if (instruction->kind == PUSH_TERM)
            return &instruction->term;
    }
    return NULL;
}
