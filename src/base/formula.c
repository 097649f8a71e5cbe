#include "base/formula.h"

#include "base/formula_operations.h"
#include "base/memory.h"
#include "base/words.h"

#include <ctype.h>
#include <string.h>

typedef struct {
    enum { PUSH_NUMBER, PUSH_NAME, APPLY, JUMP, POP_AND_JUMP_IF_ZERO } kind;
    double number;
    char *name;
    const Operation *operation;
    int target; /* the instruction that a jump goes to */
} Instruction;

struct Formula {
    Instruction *instructions;
    int count;
};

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
    Instruction *to_second = emit(parser, (Instruction){.kind = POP_AND_JUMP_IF_ZERO});
    TRY(parse_expression(parser, 0) && expect(parser, ','));
    Instruction *to_end = emit(parser, (Instruction){.kind = JUMP});
    to_second->target = parser->formula->count;
    TRY(parse_expression(parser, 0) && expect(parser, ')'));
    to_end->target = parser->formula->count;
    return true;
}

/* After the opening parenthesis. */
static bool parse_call(Parser *parser, const char *name) {
    if (strcmp(name, "ternary") == 0)
        return parse_ternary(parser);
    const Operation *function = NULL;
    TRY(formula_function(name, &function));
    int count = 0;
    do {
        TRY(parse_expression(parser, 0));
        count++;
    } while (accept(parser, ','));
    TRY(expect(parser, ')'));
    if (count != function->operand_count)
        return FAIL("%s() takes %d, not %d, arguments", name, function->operand_count, count);
    emit(parser, (Instruction){APPLY, .operation = function});
    return true;
}

static bool parse_name(Parser *parser) {
    int length = 0;
    while (isalnum((unsigned char)parser->at[length]) ||
           (parser->at[length] && strchr("_[]", parser->at[length])))
        length++;
    char *name = memory_printf("%.*s", length, parser->at);
    parser->at += length;
    double constant = 0;
    bool ok = true;
    if (accept(parser, '('))
        ok = parse_call(parser, name);
    else if (formula_constant(name, &constant))
        emit(parser, (Instruction){PUSH_NUMBER, .number = constant});
    else
        emit(parser, (Instruction){PUSH_NAME, .name = memory_text(name)});
    free(name);
    return ok;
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
    for (int i = 0; i < formula->count; i++)
        free(formula->instructions[i].name);
    free(formula->instructions);
    free(formula);
}

static bool execute(const Formula *formula, const FormulaScope *scope, double *stack) {
    double *top = stack; /* the first free place */
    for (int next = 0; next < formula->count;) {
        const Instruction *instruction = &formula->instructions[next++];
        switch (instruction->kind) {
        case PUSH_NUMBER:
            *top++ = instruction->number;
            break;
        case PUSH_NAME:
            TRY(scope->value_of(scope->context, instruction->name, top++));
            break;
        case APPLY:
            top -= instruction->operation->operand_count - 1;
            TRY(formula_apply(instruction->operation, top - 1, &scope->clock, top - 1));
            break;
        case JUMP:
            next = instruction->target;
            break;
        case POP_AND_JUMP_IF_ZERO:
            next = *--top == 0 ? instruction->target : next;
            break;
        }
    }
    return true;
}

bool formula_evaluate(const Formula *formula, const FormulaScope *scope, double *value) {
    double *stack = memory_zeroed((size_t)formula->count, sizeof *stack);
    bool ok = execute(formula, scope, stack);
    *value = stack[0];
    free(stack);
    return ok;
}
