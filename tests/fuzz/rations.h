/* A script may rightly ask for a billion steps or atoms. The linker sends such requests through
 * wrappers that cut them short or refuse them, so that what still takes long is a finding. */
#pragma once

/* Gives a script its commands and steps anew. */
void rations_renew(void);
