/* Files that are compiled more than once. A file named *_real* is built for each precision, and one
 * named *_simd.c for each instruction set. VARIANT(name) keeps the copies of a symbol apart. */
#pragma once

#include "accel/side.h"
#include "base/portable.h"

#if defined(DUOMD_DOUBLE)
#define WITH_PRECISION(name) JOIN(name, _double)
#elif defined(DUOMD_MIXED)
#define WITH_PRECISION(name) JOIN(name, _mixed)
#else
#define WITH_PRECISION(name) name
#endif

#ifdef DUOMD_ISA
#define VARIANT(name) JOIN(WITH_PRECISION(name), DUOMD_ISA)
#else
#define VARIANT(name) WITH_PRECISION(name)
#endif

/* The arithmetic type of pair and mesh work, and an integer as wide. Outside *_real* files it is
 * float in vector loops and double in set-up code. */
#if defined(DUOMD_MIXED) || (defined(DUOMD_ISA) && !defined(DUOMD_DOUBLE))
#define SCALAR_IS_FLOAT 1
typedef float scalar;
typedef int32_t scalar_int;
#else
#define SCALAR_IS_FLOAT 0
typedef double scalar;
typedef int64_t scalar_int;
#endif

typedef enum { ISA_BASELINE, ISA_AVX2, ISA_AVX512 } Isa;

/* The widest instruction set that this processor has and the variable DUOMD_ISA allows. */
Isa isa_in_use(void);
const char *isa_name(Isa isa);

/* `Type` is a function type or an object type. The ISA forms keep the caller's own precision. */
#define DECLARE_PER_PRECISION(Type, name) extern Type name##_mixed, name##_double
#define FOR_PRECISION(name, precision)                                                             \
    ((precision) == PRECISION_DOUBLE ? &name##_double : &name##_mixed)

#define ISA_VARIANT(name, isa) JOIN(WITH_PRECISION(name), isa)
#define DECLARE_PER_ISA(Type, name)                                                                \
    extern Type ISA_VARIANT(name, _baseline), ISA_VARIANT(name, _avx2), ISA_VARIANT(name, _avx512)
#define FOR_THIS_ISA(name)                                                                         \
    (isa_in_use() == ISA_AVX512 ? &ISA_VARIANT(name, _avx512)                                      \
     : isa_in_use() == ISA_AVX2 ? &ISA_VARIANT(name, _avx2)                                        \
                                : &ISA_VARIANT(name, _baseline))

/* Declares WITH_PRECISION(name), a C function that a .cu file defines. A build without CUDA never
 * calls it (see side_runs_cuda), and the weak reference lets it link. */
#ifdef DUOMD_HAS_CUDA
#define DECLARE_CUDA_LAUNCH(name, ...) C_LINKAGE void WITH_PRECISION(name)(__VA_ARGS__);
#else
#define DECLARE_CUDA_LAUNCH(name, ...) void WITH_PRECISION(name)(__VA_ARGS__) __attribute__((weak));
#endif
