#include "md/fix_styles.h"
#include "md/minimize/box_relax.h"

const FixStyle minimizer_fixes[] = {
    {"box/relax", fix_box_relax_new,
     "[iso|aniso|tri P] [x|y|z|xy|xz|yz P]... [couple none|xyz|xy|yz|xz] [vmax FRACTION] "
     "[nreset N] [dilate all|partial] [scalexy|scalexz|scaleyz yes|no]... [fixedpoint X Y Z]",
     "Lets the box relax to a pressure or stress during a minimisation."},
    {0}};
