/* duomd with the stand-in device in place of a GPU. */
#include "cli/cli.h"
#include "support/stand_in_device.h"

int main(int argc, char **argv) {
    return cli_main(argc, argv, stand_in_backend());
}
