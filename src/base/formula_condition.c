#include "base/formula_condition.h"

#include "base/formula.h"
#include "base/formula_operations.h"
#include "base/memory.h"
#include "base/words.h"

#include <string.h>

#define SPACES " \t\n\v\f\r"

typedef struct {
    const char *at;
    int depth;
} Reader;

typedef struct {
    double number;
    const char *word; /* within the text; NULL for a number */
    int length;
} Value;

static char peek(Reader *reader) {
    reader->at += strspn(reader->at, SPACES);
    return *reader->at;
}

static bool check_number(Value value) {
    return !value.word || FAIL("'%.*s' is not a number; words can only be compared with words, by "
                               "== and !=, and a formula goes in $(...)",
                               int_min(value.length, 40), value.word);
}

static bool read_word(Reader *reader, Value *value) {
    int length = (int)strcspn(reader->at, SPACES "()<>=!&|");
    if (length == 0)
        return *reader->at ? FAIL("expected a number or a word at '%.40s'", reader->at)
                           : FAIL("it ends where a number or a word should follow");
    char *word = memory_printf("%.*s", length, reader->at);
    *value = (Value){.length = length};
    if (!text_to_number(word, &value->number))
        value->word = reader->at;
    free(word);
    reader->at += length;
    return true;
}

static bool read_expression(Reader *reader, int least_precedence, Value *value);

static bool read_operand(Reader *reader, Value *value) {
    char first = peek(reader);
    if (first != '!' && first != '(')
        return read_word(reader, value);
    if (++reader->depth > DEEPEST_FORMULA)
        return FAIL("it is nested more than %d deep", DEEPEST_FORMULA);
    reader->at++;
    if (first == '!') {
        TRY(read_operand(reader, value) && check_number(*value));
        value->number = value->number == 0;
    } else {
        TRY(read_expression(reader, 0, value));
        TRY(peek(reader) == ')' || FAIL("a parenthesis is not closed"));
        reader->at++;
    }
    reader->depth--;
    return true;
}

static bool combine(OperationCode code, Value *left, Value right) {
    if (left->word && right.word && (code == OP_EQUAL || code == OP_UNEQUAL)) {
        bool same = left->length == right.length &&
                    strncmp(left->word, right.word, (size_t)right.length) == 0;
        *left = (Value){.number = same == (code == OP_EQUAL)};
        return true;
    }
    TRY(check_number(*left) && check_number(right));
    left->number = formula_compute(code, left->number, right.number, 0, &(FormulaClock){0});
    return true;
}

/* Precedence climbing. */
static bool read_expression(Reader *reader, int least_precedence, Value *value) {
    TRY(read_operand(reader, value));
    while (peek(reader) && *reader->at != ')') {
        const Operation *operation = formula_binary_operator(reader->at);
        if (!operation || operation->code < OP_LESS)
            return FAIL("expected a comparison or a logical operator at '%.40s'; a formula goes in "
                        "$(...)",
                        reader->at);
        if (operation->precedence < least_precedence)
            break;
        reader->at += strlen(operation->name);
        Value right = {0};
        TRY(read_expression(reader, operation->precedence + 1, &right));
        TRY(combine(operation->code, value, right));
    }
    return true;
}

bool formula_test_condition(const char *text, bool *holds) {
    Reader reader = {.at = text};
    Value value = {0};
    bool ok = read_expression(&reader, 0, &value) &&
              (!peek(&reader) || FAIL("a parenthesis is not opened")) && check_number(value);
    *holds = value.number != 0;
    return ok || FAIL_AT("in the condition \"%.80s\"", text);
}
