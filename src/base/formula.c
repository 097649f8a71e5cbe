#include "base/formula.h"

#include "base/formula_operations.h"
#include "base/memory.h"
#include "base/words.h"

#include <ctype.h>
#include <string.h>

/* Applies an operation to the top of the stack, or else pushes a name's value, or else a number. */
typedef struct {
    const Operation *operation;
    char *name;
    double number;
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

static void emit(Parser *parser, Instruction instruction) {
    parser->formula->instructions[parser->formula->count++] = instruction;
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
    emit(parser, (Instruction){.number = number});
    return true;
}

/* After the opening parenthesis. */
static bool parse_call(Parser *parser, char *name) {
    const Operation *function = NULL;
    TRY(formula_function(name, &function));
    int count = 0;
    do {
        TRY(parse_expression(parser, 0));
        count++;
    } while (accept(parser, ','));
    TRY(accept(parser, ')') || fail_expecting(parser, "')'"));
    if (count != function->operand_count)
        return FAIL("%s() takes %d, not %d, arguments", name, function->operand_count, count);
    emit(parser, (Instruction){.operation = function});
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
        emit(parser, (Instruction){.number = constant});
    else
        emit(parser, (Instruction){.name = memory_text(name)});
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
    return accept(parser, ')') || fail_expecting(parser, "')'");
}

static bool parse_operand(Parser *parser) {
    if (++parser->depth > DEEPEST_FORMULA)
        return FAIL("the formula is nested more than %d deep", DEEPEST_FORMULA);
    peek(parser);
    const Operation *sign = formula_unary_operator(parser->at);
    parser->at += sign != NULL;
    TRY(sign ? parse_operand(parser) : parse_primary(parser));
    if (sign)
        emit(parser, (Instruction){.operation = sign});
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
        emit(parser, (Instruction){.operation = operation});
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
    double *top = stack;
    for (int i = 0; i < formula->count; i++, top++) {
        const Instruction *instruction = &formula->instructions[i];
        if (instruction->operation) {
            top -= instruction->operation->operand_count;
            TRY(formula_apply(instruction->operation, top, &scope->clock, top));
        } else if (instruction->name) {
            TRY(scope->value_of(scope->context, instruction->name, top));
        } else {
            *top = instruction->number;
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
