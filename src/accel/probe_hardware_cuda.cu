#include "accel/cuda.cuh"
#include "accel/probe_hardware.h"

#include <cstdio>

void cuda_describe_gpu(GpuFacts *gpu) {
    int index = 0;
    cudaDeviceProp properties;
    cuda_check(cudaGetDevice(&index), "cudaGetDevice");
    cuda_check(cudaGetDeviceProperties(&properties, index), "cudaGetDeviceProperties");
    snprintf(gpu->pci_id, sizeof gpu->pci_id, "%04x:%02x:%02x.0", properties.pciDomainID,
             properties.pciBusID, properties.pciDeviceID);
    gpu->cache_bytes = (size_t)properties.l2CacheSize;
}
