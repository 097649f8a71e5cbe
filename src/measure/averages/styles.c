#include "measure/averages/styles.h"

#define SCHEDULE "NEVERY NREPEAT NFREQ"
#define HISTORY "[ave one|running|window M]"
#define FILE_KEYWORDS "[file|append NAME] [overwrite] [title1|title2|title3 TEXT]..."
#define HISTOGRAM_KEYWORDS                                                                         \
    "[mode scalar|vector] [kind global|peratom] [beyond ignore|end|extra] " HISTORY                \
    " [start STEP] " FILE_KEYWORDS
#define CHUNK_KEYWORDS " [region ID] [nchunk once|every] [ids once|nfreq|every] [compress yes|no]"
#define LABEL_KEYWORDS CHUNK_KEYWORDS " [limit 0|N max|N exact] [discard yes|no]"
#define BIN_KEYWORDS CHUNK_KEYWORDS " [discard yes|no|mixed] [units box|lattice|reduced]"
#define LAYERS "x|y|z lower|center|upper|ORIGIN WIDTH"
#define BOUND " [bound x|y|z lower|LO upper|HI]..."
#define REDUCTION                                                                                  \
    "sum|ave|min|max|sumsq|avesq|sumabs|aveabs|minabs|maxabs VALUE... [replace I J]... "           \
    "[inputs peratom]"

const FixStyle average_fixes[] = {
    {"ave/time", fix_average_time_new,
     SCHEDULE " VALUE... [mode scalar|vector] " HISTORY
              " [start STEP] [off I]... [format FORMAT] " FILE_KEYWORDS,
     "Averages global scalars or vectors over time."},
    {"ave/atom", fix_average_atom_new, SCHEDULE " VALUE...",
     "Averages per-atom values over time, atom by atom."},
    {"ave/chunk", fix_average_chunk_new,
     SCHEDULE " CHUNKS (VALUE|density/number|density/mass|temp)... [norm all|sample|none] " HISTORY
              " [bias COMPUTE] [adof N] [cdof N] [format FORMAT] " FILE_KEYWORDS,
     "Averages per-atom values over each chunk and over time."},
    {"ave/histo", fix_average_histogram_new, SCHEDULE " LO HI BINS VALUE... " HISTOGRAM_KEYWORDS,
     "Counts global or per-atom values in one histogram."},
    {"ave/histo/weight", fix_weighted_histogram_new,
     SCHEDULE " LO HI BINS VALUE WEIGHT " HISTOGRAM_KEYWORDS,
     "The same as ave/histo, where each value counts for its weight."},
    {"ave/correlate", fix_average_correlate_new,
     SCHEDULE " VALUE... [type auto|upper|lower|auto/upper|auto/lower|full] [ave one|running] "
              "[start STEP] [prefactor X] " FILE_KEYWORDS,
     "Correlates global scalars over NREPEAT time lags."},
    {"vector", fix_vector_new, "NEVERY VALUE... [nmax ROWS]",
     "Keeps a growing series of global scalars."},
    {0}};

const ComputeStyle average_computes[] = {
    {"reduce", compute_reduce_new, REDUCTION, "The sum, mean or extreme of each per-atom value."},
    {"reduce/region", compute_reduce_region_new, "REGION " REDUCTION,
     "The same as reduce, over the atoms inside a region."},
    {"chunk/atom", compute_chunk_atom_new,
     "type|molecule|VALUE" LABEL_KEYWORDS "\n"
     "bin/1d|bin/2d|bin/3d (" LAYERS ")..." BIN_KEYWORDS BOUND "\n"
     "bin/sphere X Y Z RMIN RMAX SHELLS" BIN_KEYWORDS " [pbc yes|no]\n"
     "bin/cylinder " LAYERS " C1 C2 RMIN RMAX SHELLS" BIN_KEYWORDS BOUND " [pbc yes|no]",
     "Each atom's chunk, and the number of chunks."},
    {"com/chunk", compute_chunk_centre_new, "CHUNKS", "Each chunk's centre of mass."},
    {"vcm/chunk", compute_chunk_velocity_new, "CHUNKS",
     "The velocity of each chunk's centre of mass."},
    {"msd/chunk", compute_chunk_displacement_new, "CHUNKS",
     "The squared displacement of each chunk's centre of mass: x, y, z and their sum."},
    {"gyration/chunk", compute_chunk_gyration_new, "CHUNKS [tensor]",
     "Each chunk's radius of gyration, or its tensor."},
    {"property/chunk", compute_chunk_property_new, "CHUNKS (count|id|coord1|coord2|coord3)...",
     "Each chunk's count of atoms, original ID or bin coordinates."},
    {0}};
