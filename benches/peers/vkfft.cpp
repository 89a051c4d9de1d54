// VkFFT's OpenCL back end as a peer. Usage: vkfft DEVICE_NAME NTH_OF_THAT_NAME
//
// The file `a` has complex floats. The file `b` has 64-bit numbers: the step between the results
// that are sent back, and then the sides of one transform, which is repeated until `a` is used up.
#define CL_TARGET_OPENCL_VERSION 120
#define VKFFT_BACKEND 3
#include <vkFFT.h>

#include "serve.hpp"

void check(int status, const std::string &call) {
    if (status != 0)
        throw std::runtime_error(call + " gave " + std::to_string(status));
}

// A forward transform in place. VkFFT keeps pointers to these fields.
struct Transform {
    Transform(const Request &request, cl_device_id device, cl_context context, cl_command_queue queue)
        : device(device), context(context), queue(queue), bytes(request.a_len * sizeof(cl_float2)) {
        const SharedFile a("a"), b("b");
        cl_int status;
        input = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes, a.as<void>(), &status);
        check(status, "clCreateBuffer");
        data = clCreateBuffer(context, CL_MEM_READ_WRITE, bytes, nullptr, &status);
        check(status, "clCreateBuffer");

        VkFFTConfiguration settings = {};
        step = b.as<uint64_t>()[0];
        settings.numberBatches = request.a_len;
        for (size_t at = request.b_len - 1; at > 0; at--) {
            settings.size[settings.FFTdim++] = b.as<uint64_t>()[at];
            settings.numberBatches /= b.as<uint64_t>()[at];
        }
        settings.device = &this->device, settings.context = &this->context;
        settings.buffer = &data, settings.bufferSize = &bytes;
        settings.makeForwardPlanOnly = 1;
        check(initializeVkFFT(&plan, settings), "initializeVkFFT");
    }
    Transform(const Transform &) = delete;
    Transform &operator=(const Transform &) = delete;
    ~Transform() {
        deleteVkFFT(&plan);
        clReleaseMemObject(input);
        clReleaseMemObject(data);
    }

    void reset() { check(clEnqueueCopyBuffer(queue, input, data, 0, 0, bytes, 0, nullptr, nullptr), "the copy"); }
    void run() {
        VkFFTLaunchParams launch = {};
        launch.commandQueue = &queue;
        check(VkFFTAppend(&plan, -1, &launch), "VkFFTAppend");
    }
    void result(Output &output) {
        constexpr size_t size = sizeof(cl_float2);
        for (size_t at = 0; at < bytes; at += step * size)
            check(clEnqueueReadBuffer(queue, data, CL_TRUE, at, size, output.claim<cl_float2>(1), 0, nullptr, nullptr),
                  "the read");
    }

    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
    uint64_t bytes, step;
    cl_mem input, data;
    VkFFTApplication plan = {};
};

cl_device_id find_device(const std::string &wanted, size_t to_skip) {
    constexpr cl_uint most = 64;
    cl_platform_id platforms[most];
    cl_uint platform_count = 0;
    clGetPlatformIDs(most, platforms, &platform_count);
    for (cl_uint i = 0; i < std::min(platform_count, most); i++) {
        cl_device_id devices[most];
        cl_uint count = 0;
        clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, most, devices, &count);
        for (cl_uint j = 0; j < std::min(count, most); j++) {
            char text[1024] = {};
            clGetDeviceInfo(devices[j], CL_DEVICE_NAME, sizeof text - 1, text, nullptr);
            std::string name = text;
            name.erase(name.find_last_not_of(' ') + 1).erase(0, name.find_first_not_of(' '));
            if (name == wanted && to_skip-- == 0)
                return devices[j];
        }
    }
    return nullptr;
}

int main(int argc, char **argv) {
    if (argc != 3)
        return 2;
    const cl_device_id device = find_device(argv[1], std::stoul(argv[2]));
    if (!device) {
        std::cout << "error no device is named " << argv[1] << std::endl;
        return 1;
    }
    const cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
    const cl_command_queue queue = clCreateCommandQueue(context, device, 0, nullptr);
    const auto prepare = [&](const Request &request) -> std::optional<Job> {
        const auto it = std::make_shared<Transform>(request, device, context, queue);
        return Job{[=] { it->run(); }, [=](Output &output) { it->result(output); }, [=] { it->reset(); }};
    };
    serve(argv[1], prepare, [&] { check(clFinish(queue), "clFinish"); });
    return 0;
}
