#include "base/blow_up.h"

BlowUp *blow_up(void) {
    static BlowUp record;
    return &record;
}
