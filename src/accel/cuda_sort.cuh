/* DeviceBackend.sort and .scan, from CUB. */
#pragma once

#include "accel/cuda.cuh"

void cuda_sort(const uint32_t *keys, uint32_t *sorted_keys, int *order, int count, int key_bits);
void cuda_scan(int *values, int count);
