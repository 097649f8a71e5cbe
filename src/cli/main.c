#include "cli/cli.h"

int main(int argc, char **argv) {
    return cli_main(argc, argv, cuda_backend());
}
