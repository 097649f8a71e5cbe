/* A script's dumps. */
#pragma once

#include "io/dump/dump.h"
