/* How far apart two types of atom can be and still bond, or make a hydrogen bond. Types count from
 * 0, and a reach of 0 means never. */
#pragma once

#include "pair/reaxff/model.h"

/* The bond cutoff, or less if the raw bond order is gone before it. */
double reax_bond_reach(const ReaxModel *model, int i, int j);
double reax_hydrogen_bond_reach(const ReaxModel *model, int hydrogen, int acceptor);
