#include "measure/averages/styles.h"

const FixStyle average_fixes[] = {{0}};
const ComputeStyle average_computes[] = {{0}};
