/* Launches are noted in a batch. A batch whose kernels, streams and library calls have come in that
 * order a few times becomes a graph. From then on it costs one launch, and an update of each kernel
 * whose arguments differ from the last time. */
#include "accel/cuda_queue.cuh"

#include <cstring>
#include <unordered_map>
#include <vector>

/* Making a graph takes as long as launching its kernels dozens of times. */
enum { FEWEST_GRAPH_ITEMS = 3, SIGHTINGS_BEFORE_GRAPH = 12, MOST_REMEMBERED_BATCHES = 64 };

#define CHECK(function, ...) cuda_check(function(__VA_ARGS__), #function)

/* A kernel, a library call, or else a stream that waits for `leader`. */
struct Item {
    Stream stream, leader;
    LibraryCall call;
    CudaLaunch launch; /* without its values, which are in the batch */
    size_t first_byte, end_byte;
};

struct Batch {
    std::vector<Item> items;
    std::vector<char> values;
};

struct Remembered {
    Batch batch;
    int sightings;
    cudaGraph_t graph;
    cudaGraphExec_t runnable;
    std::vector<cudaGraphNode_t> nodes; /* by item */
};

static struct {
    cudaStream_t streams[STREAM_COUNT];
    cudaEvent_t link;
    bool holds, has_held, ends_in_kernel[STREAM_COUNT];
    Batch batch;
    std::vector<Remembered> remembered;
    std::unordered_map<const void *, size_t> allowed_shared_bytes;
} queue;

void cuda_queue_open() {
    int least = 0, greatest = 0;
    CHECK(cudaDeviceGetStreamPriorityRange, &least, &greatest);
    for (int stream = 0; stream < STREAM_COUNT; stream++)
        CHECK(cudaStreamCreateWithPriority, &queue.streams[stream], cudaStreamNonBlocking,
              stream == COMPUTE_STREAM ? least : greatest);
    CHECK(cudaEventCreateWithFlags, &queue.link, cudaEventDisableTiming);
}

void cuda_queue_close() {
    cuda_queue_forget();
    CHECK(cudaEventDestroy, queue.link);
    for (cudaStream_t stream : queue.streams)
        CHECK(cudaStreamDestroy, stream);
    queue = {};
}

static CudaLaunch launch_of(Batch &batch, const Item &item) {
    CudaLaunch launch = item.launch;
    char *value = batch.values.data() + item.first_byte;
    for (int k = 0; k < launch.parameter_count; value += launch.sizes[k++])
        launch.values[k] = value;
    return launch;
}

/* Graphs allow it from CUDA 12.3, and code for an earlier architecture would not wait. Nor is the
 * order relaxed after anything but a kernel, or unless launches have been held: blocks that wait
 * would take the room of another rank on the GPU. */
static bool may_start_early(const CudaLaunch &launch, Stream stream) {
    static cudaFuncAttributes attributes;
    if (launch.start != STARTS_EARLY || !queue.has_held || !queue.ends_in_kernel[stream])
        return false;
    if (attributes.ptxVersion == 0)
        CHECK(cudaFuncGetAttributes, &attributes, launch.kernel);
    return CUDART_VERSION >= 12030 && attributes.ptxVersion >= 90;
}

static void launch_now(CudaLaunch launch, Stream stream) {
    cudaLaunchAttribute early = {cudaLaunchAttributeProgrammaticStreamSerialization};
    early.val.programmaticStreamSerializationAllowed = 1;
    cudaLaunchConfig_t config = {
        launch.blocks,         launch.threads, launch.shared_bytes,
        queue.streams[stream], &early,         may_start_early(launch, stream)};
    cuda_check(cudaLaunchKernelExC(&config, launch.kernel, launch.values), launch.name);
    queue.ends_in_kernel[stream] = true;
}

/* For work other than a kernel. */
static cudaStream_t use_stream(Stream stream) {
    queue.ends_in_kernel[stream] = false;
    return queue.streams[stream];
}

static void play(Batch &batch, const Item &item) {
    if (item.launch.kernel) {
        launch_now(launch_of(batch, item), item.stream);
    } else if (item.call.run) {
        item.call.run(item.call, use_stream(item.stream));
    } else {
        CHECK(cudaEventRecord, queue.link, queue.streams[item.leader]);
        CHECK(cudaStreamWaitEvent, use_stream(item.stream), queue.link);
    }
}

/* Whether all that the batch does on the branch stream forks from, and joins, the compute stream.
 */
static bool is_closed(const Batch &batch) {
    bool has_branch = false;
    for (const Item &item : batch.items) {
        bool is_wait = !item.launch.kernel && !item.call.run;
        if (!has_branch && is_wait != (item.stream == BRANCH_STREAM))
            return false;
        if (is_wait)
            has_branch = item.stream == BRANCH_STREAM;
    }
    return !has_branch;
}

static bool has_same_order(const Batch &a, const Batch &b) {
    return std::equal(a.items.begin(), a.items.end(), b.items.begin(), b.items.end(),
                      [](const Item &x, const Item &y) {
                          return x.launch.kernel == y.launch.kernel && x.stream == y.stream &&
                                 x.call == y.call;
                      });
}

static Remembered &recall(const Batch &batch) {
    for (Remembered &known : queue.remembered)
        if (has_same_order(known.batch, batch))
            return known;
    if (queue.remembered.size() == MOST_REMEMBERED_BATCHES) {
        auto rarest = std::min_element(
            queue.remembered.begin(), queue.remembered.end(),
            [](const Remembered &a, const Remembered &b) { return a.sightings < b.sightings; });
        if (!rarest->graph)
            return *rarest = {batch};
    }
    return queue.remembered.emplace_back(Remembered{batch});
}

static cudaGraphNode_t latest_node(cudaStream_t stream) {
    cudaStreamCaptureStatus status;
    const cudaGraphNode_t *nodes = nullptr;
    size_t count = 0;
#if CUDART_VERSION >= 13000
    const cudaGraphEdgeData *edges = nullptr;
    CHECK(cudaStreamGetCaptureInfo, stream, &status, nullptr, nullptr, &nodes, &edges, &count);
#else
    CHECK(cudaStreamGetCaptureInfo, stream, &status, nullptr, nullptr, &nodes, &count);
#endif
    return nodes[0];
}

static void capture(Remembered &known, Batch &batch) {
    CHECK(cudaStreamBeginCapture, use_stream(COMPUTE_STREAM), cudaStreamCaptureModeRelaxed);
    for (const Item &item : batch.items) {
        play(batch, item);
        known.nodes.push_back(item.launch.kernel ? latest_node(queue.streams[item.stream])
                                                 : nullptr);
    }
    CHECK(cudaStreamEndCapture, queue.streams[COMPUTE_STREAM], &known.graph);
    CHECK(cudaGraphInstantiateWithFlags, &known.runnable, known.graph,
          cudaGraphInstantiateFlagUseNodePriority);
}

static bool is_same_launch(const Batch &a, const Batch &b, size_t index) {
    const Item &item = a.items[index];
    const CudaLaunch &x = item.launch, &y = b.items[index].launch;
    return memcmp(&x.blocks, &y.blocks, sizeof x.blocks) == 0 &&
           memcmp(&x.threads, &y.threads, sizeof x.threads) == 0 &&
           x.shared_bytes == y.shared_bytes &&
           memcmp(a.values.data() + item.first_byte, b.values.data() + item.first_byte,
                  item.end_byte - item.first_byte) == 0;
}

static void update(Remembered &known, Batch &batch) {
    for (size_t index = 0; index < batch.items.size(); index++) {
        if (!known.nodes[index] || is_same_launch(batch, known.batch, index))
            continue;
        CudaLaunch launch = launch_of(batch, batch.items[index]);
        cudaKernelNodeParams parameters = {const_cast<void *>(launch.kernel), launch.blocks,
                                           launch.threads, (unsigned)launch.shared_bytes,
                                           launch.values};
        cuda_check(
            cudaGraphExecKernelNodeSetParams(known.runnable, known.nodes[index], &parameters),
            launch.name);
    }
}

/* Returns false if the batch is not worth a graph yet. */
static bool launch_as_graph(Batch &batch) {
    if (batch.items.size() < FEWEST_GRAPH_ITEMS || !is_closed(batch))
        return false;
    Remembered &known = recall(batch);
    if (!known.graph && ++known.sightings < SIGHTINGS_BEFORE_GRAPH)
        return false;
    if (known.graph)
        update(known, batch);
    else
        capture(known, batch);
    CHECK(cudaGraphLaunch, known.runnable, use_stream(COMPUTE_STREAM));
    std::swap(known.batch, batch);
    return true;
}

static void hand_over() {
    Batch &batch = queue.batch;
    if (!launch_as_graph(batch))
        for (const Item &item : batch.items)
            play(batch, item);
    batch.items.clear();
    batch.values.clear();
}

void cuda_queue_forget() {
    hand_over();
    for (const Remembered &known : queue.remembered)
        if (known.graph) {
            CHECK(cudaGraphExecDestroy, known.runnable);
            CHECK(cudaGraphDestroy, known.graph);
        }
    queue.remembered.clear();
}

cudaStream_t cuda_queue_stream(Stream stream) {
    hand_over();
    return use_stream(stream);
}

cudaStream_t cuda_stream() {
    return cuda_queue_stream(device_stream());
}

void cuda_queue_hold(bool holds) {
    if (!holds)
        hand_over();
    queue.holds = holds;
    queue.has_held |= holds;
}

static void submit(const Item &item) {
    if (queue.holds)
        queue.batch.items.push_back(item);
    else
        play(queue.batch, item);
}

void cuda_queue_follow(Stream follower, Stream leader) {
    Item item = {follower, leader};
    if (follower != COPY_STREAM && leader != COPY_STREAM)
        return submit(item);
    hand_over();
    play(queue.batch, item);
}

void cuda_queue_call(const LibraryCall &call) {
    submit({.stream = device_stream(), .call = call});
}

/* A kernel must ask for more than 48 kB in all. */
static void allow_shared_memory(const CudaLaunch &launch) {
    size_t &allowed = queue.allowed_shared_bytes[launch.kernel];
    if (launch.shared_bytes <= allowed)
        return;
    allowed = launch.shared_bytes;
    cuda_check(cudaFuncSetAttribute(launch.kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                    (int)allowed),
               launch.name);
}

void cuda_submit(const CudaLaunch &launch) {
    if (launch.shared_bytes > 0)
        allow_shared_memory(launch);
    if (!queue.holds) {
        profile_begin(ACTIVITY_KERNEL, DEVICE, launch.name);
        launch_now(launch, device_stream());
        profile_end();
        return;
    }
    std::vector<char> &values = queue.batch.values;
    size_t first_byte = values.size();
    for (int k = 0; k < launch.parameter_count; k++) {
        const char *value = static_cast<const char *>(launch.values[k]);
        values.insert(values.end(), value, value + launch.sizes[k]);
    }
    submit({.stream = device_stream(),
            .launch = launch,
            .first_byte = first_byte,
            .end_byte = values.size()});
}
