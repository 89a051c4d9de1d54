//! What programs, kernels and events say of themselves.

use super::{choices, flags};

flags! {
    /// The qualifiers on a parameter's type, or on the type that it points to.
    #[doc(alias = "cl_kernel_arg_type_qualifier")]
    TypeQualifiers: cl_kernel_arg_type_qualifier {
        CONST = CL_KERNEL_ARG_TYPE_CONST,
        RESTRICT = CL_KERNEL_ARG_TYPE_RESTRICT,
        VOLATILE = CL_KERNEL_ARG_TYPE_VOLATILE,
        PIPE = CL_KERNEL_ARG_TYPE_PIPE,
    }
}

choices! {
    /// The address space of a parameter, or the one that it points into.
    #[doc(alias = "cl_kernel_arg_address_qualifier")]
    AddressSpace: cl_kernel_arg_address_qualifier {
        GLOBAL = CL_KERNEL_ARG_ADDRESS_GLOBAL,
        LOCAL = CL_KERNEL_ARG_ADDRESS_LOCAL,
        CONSTANT = CL_KERNEL_ARG_ADDRESS_CONSTANT,
        PRIVATE = CL_KERNEL_ARG_ADDRESS_PRIVATE,
    }

    /// How a kernel may use an image or a pipe.
    #[doc(alias = "cl_kernel_arg_access_qualifier")]
    AccessQualifier: cl_kernel_arg_access_qualifier {
        READ_ONLY = CL_KERNEL_ARG_ACCESS_READ_ONLY,
        WRITE_ONLY = CL_KERNEL_ARG_ACCESS_WRITE_ONLY,
        READ_WRITE = CL_KERNEL_ARG_ACCESS_READ_WRITE,
        NONE = CL_KERNEL_ARG_ACCESS_NONE,
    }

    /// How the latest build, compile or link went.
    #[doc(alias = "cl_build_status")]
    BuildStatus: cl_build_status {
        SUCCESS = CL_BUILD_SUCCESS,
        NONE = CL_BUILD_NONE,
        ERROR = CL_BUILD_ERROR,
        IN_PROGRESS = CL_BUILD_IN_PROGRESS,
    }

    /// What a program's binary is.
    #[doc(alias = "cl_program_binary_type")]
    BinaryType: cl_program_binary_type {
        NONE = CL_PROGRAM_BINARY_TYPE_NONE,
        COMPILED_OBJECT = CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT,
        LIBRARY = CL_PROGRAM_BINARY_TYPE_LIBRARY,
        EXECUTABLE = CL_PROGRAM_BINARY_TYPE_EXECUTABLE,
        INTERMEDIATE = CL_PROGRAM_BINARY_TYPE_INTERMEDIATE,
    }

    /// How far a command has come.
    CommandState: cl_int {
        QUEUED = CL_QUEUED,
        SUBMITTED = CL_SUBMITTED,
        RUNNING = CL_RUNNING,
        COMPLETE = CL_COMPLETE,
    }

    /// The kind of command behind an event.
    #[doc(alias = "cl_command_type")]
    CommandType: cl_command_type + cl_command_type {
        NDRANGE_KERNEL = CL_COMMAND_NDRANGE_KERNEL,
        TASK = CL_COMMAND_TASK,
        NATIVE_KERNEL = CL_COMMAND_NATIVE_KERNEL,
        READ_BUFFER = CL_COMMAND_READ_BUFFER,
        WRITE_BUFFER = CL_COMMAND_WRITE_BUFFER,
        COPY_BUFFER = CL_COMMAND_COPY_BUFFER,
        READ_IMAGE = CL_COMMAND_READ_IMAGE,
        WRITE_IMAGE = CL_COMMAND_WRITE_IMAGE,
        COPY_IMAGE = CL_COMMAND_COPY_IMAGE,
        COPY_IMAGE_TO_BUFFER = CL_COMMAND_COPY_IMAGE_TO_BUFFER,
        COPY_BUFFER_TO_IMAGE = CL_COMMAND_COPY_BUFFER_TO_IMAGE,
        MAP_BUFFER = CL_COMMAND_MAP_BUFFER,
        MAP_IMAGE = CL_COMMAND_MAP_IMAGE,
        UNMAP_MEM_OBJECT = CL_COMMAND_UNMAP_MEM_OBJECT,
        MARKER = CL_COMMAND_MARKER,
        ACQUIRE_GL_OBJECTS = CL_COMMAND_ACQUIRE_GL_OBJECTS,
        RELEASE_GL_OBJECTS = CL_COMMAND_RELEASE_GL_OBJECTS,
        READ_BUFFER_RECT = CL_COMMAND_READ_BUFFER_RECT,
        WRITE_BUFFER_RECT = CL_COMMAND_WRITE_BUFFER_RECT,
        COPY_BUFFER_RECT = CL_COMMAND_COPY_BUFFER_RECT,
        USER = CL_COMMAND_USER,
        BARRIER = CL_COMMAND_BARRIER,
        MIGRATE_MEM_OBJECTS = CL_COMMAND_MIGRATE_MEM_OBJECTS,
        FILL_BUFFER = CL_COMMAND_FILL_BUFFER,
        FILL_IMAGE = CL_COMMAND_FILL_IMAGE,
        SVM_FREE = CL_COMMAND_SVM_FREE,
        SVM_MEMCPY = CL_COMMAND_SVM_MEMCPY,
        SVM_MEMFILL = CL_COMMAND_SVM_MEMFILL,
        SVM_MAP = CL_COMMAND_SVM_MAP,
        SVM_UNMAP = CL_COMMAND_SVM_UNMAP,
        SVM_MIGRATE_MEM = CL_COMMAND_SVM_MIGRATE_MEM,
    }
}
