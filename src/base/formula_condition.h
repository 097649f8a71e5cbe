/* The conditions of `if`: comparisons of numbers or of words, joined by logical operators. */
#pragma once

#include "base/error.h"

bool formula_test_condition(const char *text, bool *holds);
