#include "accel/variant.h"

#include <stdlib.h>
#include <string.h>

const char *isa_name(Isa isa) {
    static const char *const names[] = {"baseline", "avx2", "avx512"};
    return names[isa];
}

static Isa widest_isa(void) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw"))
        return ISA_AVX512;
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        return ISA_AVX2;
#endif
    return ISA_BASELINE;
}

Isa isa_in_use(void) {
    const char *limit = getenv("DUOMD_ISA");
    Isa isa = ISA_BASELINE, widest = widest_isa();
    while (isa < widest && !(limit && strcmp(limit, isa_name(isa)) == 0))
        isa++;
    return isa;
}
