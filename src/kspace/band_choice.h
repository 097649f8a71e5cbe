/* Choosing a band-limited splitting (system/band.h), with the window and mesh that cost least. For
 * the same force error, the mesh has several times fewer points than with Ewald's splitting and
 * B-splines, or the stencil is shorter. */
#pragma once

#include "kspace/frame.h"
#include "kspace/pppm_choice.h"

/* Replaces LAMMPS's choice with one for the split's cutoff. Its estimated error is below both that
 * choice's and the accuracy, and its mesh is refined until the measured one is within the accuracy
 * too. Returns false, with no message and no change, if no band suits the problem. Collective. */
bool band_choose(const KspaceRun *run, const Problem *problem, Reducer reducer, KspaceSplit *split,
                 PppmChoice *choice);
