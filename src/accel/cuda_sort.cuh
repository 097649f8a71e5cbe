/* DeviceBackend.sort and .scan. */
#pragma once

#include "accel/cuda.cuh"
#include "accel/device.h"

void cuda_sort(const uint32_t *keys, uint32_t *sorted_keys, int *order, int count, int key_bits);
void cuda_scan(const Scan *scan);
