#include "accel/cuda_sort.cuh"

#include <cub/device/device_radix_sort.cuh>

static __global__ void number_items(int *numbers, int count) {
    int i = (int)(blockIdx.x * blockDim.x + threadIdx.x);
    if (i < count)
        numbers[i] = i;
}

void cuda_sort(const uint32_t *keys, uint32_t *sorted_keys, int *order, int count, int key_bits) {
    enum { BLOCK_SIZE = 256 };
    size_t work_bytes = 0;
    auto sort = [&](void *work, const int *numbers) {
        cuda_check(cub::DeviceRadixSort::SortPairs(work, work_bytes, keys, sorted_keys, numbers,
                                                   order, count, 0, key_bits, cuda_stream()),
                   "sort");
    };
    sort(nullptr, nullptr); /* only sizes the work space */
    int *numbers = static_cast<int *>(cuda_scratch(sizeof(int) * count + work_bytes));
    cuda_launch("number_items", number_items, divide_up(count, BLOCK_SIZE), BLOCK_SIZE, 0, numbers,
                count);
    sort(numbers + count, numbers);
}
