/* Variables in a checkpoint. They are saved as they are, not defined again, since their values may
 * have come from runs, or from files that have changed since. */
#include "base/memory.h"
#include "script/variables/store.h"

static void carry_variable(Variable *variable, Carrier *carrier) {
    carry_text(carrier, &variable->name);
    CARRY(carrier, variable->style);
    variable->style_name = variable_style_name(variable->style);
    CARRY(carrier, variable->serial);
    carry_texts(carrier, &variable->texts, &variable->text_count);
    CARRY(carrier, variable->place);
    CARRY(carrier, variable->last);
    CARRY(carrier, variable->width);
    CARRY(carrier, variable->item_count);
    carry_doubles(carrier, &variable->items, (size_t)variable->item_count);
    CARRY(carrier, variable->value);
    if (variable->style == STYLE_FORMAT)
        CARRY(carrier, variable->format);
    if (variable->style == STYLE_FILE || variable->style == STYLE_ATOMFILE)
        value_file_carry(&variable->file, carrier);
}

void variables_carry(Variables *variables, Carrier *carrier) {
    while (carrier->loads && variables->first)
        variable_remove(variables, variables->first->name);
    carry_owner(carrier, "the variables");
    for (Variable **link = &variables->first;; link = &(*link)->next) {
        bool exists = *link;
        CARRY(carrier, exists);
        if (!exists)
            break;
        if (!*link) {
            *link = NEW(Variable);
            (*link)->name = memory_text("");
        }
        carry_variable(*link, carrier);
    }
    double age = wall_seconds() - variables->time_origin;
    CARRY(carrier, age);
    variables->time_origin = wall_seconds() - age;
    CARRY(carrier, variables->serials);
    CARRY(carrier, variables->random);
    CARRY(carrier, variables->runner.draws);
    variables->epoch++;
}
