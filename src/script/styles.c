#include "script/styles.h"

#include "io/report.h"
#include "md/fix_styles.h"
#include "measure/averages/styles.h"
#include "script/control_fixes.h"

enum { MOST_STYLES = 256 };

const FixStyle *const fix_families[] = {
    basic_fixes,   ensemble_fixes, driving_fixes, minimizer_fixes,
    average_fixes, report_fixes,   control_fixes, NULL};
const ComputeStyle *const compute_families[] = {thermo_computes, analysis_computes,
                                                average_computes, NULL};

bool styles_read_fix(Words *words, FixStyle *style) {
    FixStyle all[MOST_STYLES];
    int count = 0, index = 0;
    for (const FixStyle *const *family = fix_families; *family; family++)
        for (const FixStyle *member = *family; member->name; member++)
            all[count++] = *member;
    TRY(words_row(words, "fix style", all, count, sizeof *all, &index));
    *style = all[index];
    return true;
}

bool styles_read_compute(Words *words, ComputeStyle *style) {
    ComputeStyle all[MOST_STYLES];
    int count = 0, index = 0;
    for (const ComputeStyle *const *family = compute_families; *family; family++)
        for (const ComputeStyle *member = *family; member->name; member++)
            all[count++] = *member;
    TRY(words_row(words, "compute style", all, count, sizeof *all, &index));
    *style = all[index];
    return true;
}
