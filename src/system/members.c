#include "system/members.h"

Members members_of(Atoms *atoms, GroupMask group, Side side) {
    return (Members){.groups = group == GROUP_ALL ? NULL : array_read(&atoms->groups, side),
                     .type = atoms->type_count == 1 ? NULL : array_read(&atoms->type, side),
                     .group = group};
}
