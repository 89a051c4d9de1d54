//! A kernel's queries: of itself, its parameters, its work-groups and its sub-groups.

use claret_sys::{self as sys, cl_kernel_arg_info};

use crate::base::{check, lock};
use crate::driver::bugs::renamed_built_ins;
use crate::driver::info::{AccessQualifier, AddressSpace, Query, TypeQualifiers, queries};
use crate::driver::query::{self, Ask};
use crate::{Device, Error, Extent, Kernel, QueryAnswer, Result, Version};

/// A kernel's parameter as its source declares it, from [`Kernel::parameters`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Parameter {
    /// The parameter's name.
    pub name: String,
    /// The type without its qualifiers, such as `float*`.
    pub type_name: String,
    /// Where the parameter points, or `PRIVATE` for a value.
    pub address_space: AddressSpace,
    /// How the kernel may use an image or a pipe.
    pub access: AccessQualifier,
    /// The qualifiers on the type.
    pub qualifiers: TypeQualifiers,
}

queries! {
    impl Kernel, by ask;

    /// The driver's count of references. All clones of one `Kernel` share one.
    pub fn reference_count() -> u32 = CL_KERNEL_REFERENCE_COUNT;
    /// The `__attribute__`s on the kernel's declaration, with spaces between them.
    pub fn attributes() -> String = CL_KERNEL_ATTRIBUTES [V1_2];
}

queries! {
    impl Kernel, by ask_on;

    fn reported_work_group_size(device: &Device) -> usize = CL_KERNEL_WORK_GROUP_SIZE;
    /// The work-group size that the source demands with `reqd_work_group_size`, if it does.
    pub fn required_work_group_size(device: &Device) -> Option<[usize; 3]>
        = CL_KERNEL_COMPILE_WORK_GROUP_SIZE, |size: [usize; 3]| (size != [0; 3]).then_some(size);
    /// The number that a work-group's size should be a multiple of.
    pub fn preferred_work_group_multiple(device: &Device) -> usize
        = CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE [V1_1];
    /// The bytes of local memory that a work-group uses, with the latest launch's
    /// [`Local`](crate::Local)s.
    pub fn local_mem_size(device: &Device) -> u64 = CL_KERNEL_LOCAL_MEM_SIZE;
    /// The bytes of private memory that a work-item uses, at the least.
    pub fn private_mem_size(device: &Device) -> u64 = CL_KERNEL_PRIVATE_MEM_SIZE [V1_1];
    /// The most items on each axis of a launch. Only built-in kernels and custom devices tell.
    pub fn max_global_size(device: &Device) -> [usize; 3] = CL_KERNEL_GLOBAL_WORK_SIZE [V1_2];
}

queries! {
    impl Kernel, by ask_of_sub_groups;

    /// The most sub-groups in a work-group of this kernel.
    pub fn max_sub_groups(device: &Device) -> usize = CL_KERNEL_MAX_NUM_SUB_GROUPS [V2_1];
    /// The number of sub-groups in a work-group that the source demands, if it does.
    pub fn required_sub_groups(device: &Device) -> Option<usize>
        = CL_KERNEL_COMPILE_NUM_SUB_GROUPS [V2_1], |count: usize| (count > 0).then_some(count);
}

queries! {
    impl Kernel, by ask_of_group;

    /// The most items in a sub-group, in work-groups of `group` items.
    pub fn sub_group_size(device: &Device, group: impl Into<Extent>) -> usize
        = CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE [V2_1 "cl_khr_subgroups"];
    /// The number of sub-groups in a work-group of `group` items.
    pub fn sub_group_count(device: &Device, group: impl Into<Extent>) -> usize
        = CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE [V2_1 "cl_khr_subgroups"];
}

impl Kernel {
    /// The most items in a work-group of this kernel on `device`. On PoCL, which leaves private
    /// memory out of that, it is no more than fit on the stack of a thread.
    ///
    /// # Errors
    ///
    /// If `device` is not of the kernel's context, or the driver refuses.
    #[doc(alias = "CL_KERNEL_WORK_GROUP_SIZE")]
    pub fn max_work_group_size(&self, device: &Device) -> Result<usize> {
        let reported = self.reported_work_group_size(device)?;
        if !self.0.needs_planning {
            return Ok(reported);
        }
        let fitting = (self.planner(&mut lock(&self.0.bound).planners, device)?).most_fitting();
        Ok(reported.min(fitting.max(1)))
    }

    /// The kernel's parameters.
    ///
    /// # Errors
    ///
    /// Before OpenCL 1.2, and on most drivers unless the program was built with
    /// [`parameter_info`](crate::ProgramBuilder::parameter_info).
    #[doc(alias = "clGetKernelArgInfo")]
    pub fn parameters(&self) -> Result<Vec<Parameter>> {
        if let Some(other) = self
            .program()
            .for_parameter_info()
            .filter(|_| self.parameter_count() > 0)
        {
            return other.kernel(self.name())?.parameters();
        }
        let parameter = |index| -> Result<_> {
            let name: String = self.arg_query(index, sys::CL_KERNEL_ARG_NAME)?;
            Ok(Parameter {
                name: renamed_built_ins::as_in_source(&name).into(),
                type_name: self.arg_query(index, sys::CL_KERNEL_ARG_TYPE_NAME)?,
                address_space: self.arg_query(index, sys::CL_KERNEL_ARG_ADDRESS_QUALIFIER)?,
                access: self.arg_query(index, sys::CL_KERNEL_ARG_ACCESS_QUALIFIER)?,
                qualifiers: self.arg_query(index, sys::CL_KERNEL_ARG_TYPE_QUALIFIER)?,
            })
        };
        let parameters: Result<_> = (0..self.parameter_count()).map(parameter).collect();
        parameters.map_err(
            |error| match error.has_status(sys::CL_KERNEL_ARG_INFO_NOT_AVAILABLE) {
                true => error.because("build the program from source, with `parameter_info`"),
                false => error,
            },
        )
    }

    /// The size of a work-group on `N` axes that has exactly `count` sub-groups, if there is one.
    ///
    /// # Errors
    ///
    /// [`Unsupported`](crate::ErrorKind::Unsupported) before OpenCL 2.1, or without sub-groups.
    #[doc(
        alias = "clGetKernelSubGroupInfo",
        alias = "CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT"
    )]
    pub fn group_with_sub_groups<const N: usize>(
        &self,
        device: &Device,
        count: usize,
    ) -> Result<Option<[usize; N]>> {
        let name = sys::CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT;
        let query =
            Query::new(name, "CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT").since(Version::V2_1);
        let group: [usize; N] = self.sub_group_query(device, &[count], query)?;
        Ok((!Extent::from(group).contains(&0)).then_some(group))
    }

    /// Asks about a parameter. Drivers answer only for a source built with `-cl-kernel-arg-info`.
    fn arg_query<T: QueryAnswer>(&self, index: usize, name: cl_kernel_arg_info) -> Result<T> {
        self.context()
            .handle()
            .require(Version::V1_2, "argument info")?;
        let (handle, index) = (&self.0.handle, u32::try_from(index).unwrap_or(u32::MAX));
        // SAFETY: the kernel is alive, the driver has the function, and these queries only write.
        unsafe { query::kernel_arg(handle.api(), handle.raw(), index, name) }
    }

    fn ask<T: QueryAnswer>(&self, query: Query) -> Result<T> {
        query.admit_on(self.context().devices())?;
        // SAFETY: the kernel is alive, and a `Query` only writes its answer.
        unsafe { query::kernel(self.0.handle.api(), self.0.handle.raw(), query.name) }
    }

    fn ask_on<T: QueryAnswer>(&self, device: &Device, query: Query) -> Result<T> {
        self.context().check_has(device)?;
        query.admit_on([device])?;
        // Some answers depend on the arguments, which another thread may be setting.
        let (handle, _bound) = (&self.0.handle, lock(&self.0.bound));
        // SAFETY: both objects are alive and of one context, and a `Query` only writes its answer.
        unsafe { query::work_group(handle.api(), handle.raw(), device.as_raw(), query.name) }
    }

    fn ask_of_sub_groups<T: QueryAnswer>(&self, device: &Device, query: Query) -> Result<T> {
        self.sub_group_query(device, &[], query)
    }

    fn ask_of_group(
        &self,
        device: &Device,
        group: impl Into<Extent>,
        query: Query,
    ) -> Result<usize> {
        let group = group.into();
        if group.contains(&0) {
            return Err(Error::invalid(format!(
                "a work-group of {group:?} has no items"
            )));
        }
        self.sub_group_query(device, &group, query)
    }

    fn sub_group_query<T: QueryAnswer>(
        &self,
        device: &Device,
        input: &[usize],
        query: Query,
    ) -> Result<T> {
        self.context().check_has(device)?;
        query.admit_on([device])?;
        let function = match device.version() >= Version::V2_1 {
            true if device.max_sub_groups()? == 0 => None,
            true => self.0.handle.api().clGetKernelSubGroupInfo,
            false => {
                device
                    .platform()
                    .extension_functions()
                    .clGetKernelSubGroupInfoKHR
            }
        };
        let missing = || Error::unsupported(format!("{device} has no sub-groups"));
        let function = function.ok_or_else(missing)?;
        let (kernel, _bound) = (self.0.handle.raw(), lock(&self.0.bound));
        let (input_size, input) = (size_of_val(input), crate::driver::list(input).1.cast());
        T::read(Ask(&|size, value, size_out| {
            // SAFETY: the objects are alive, the device has the call, and the sizes are the places'.
            check("clGetKernelSubGroupInfo", unsafe {
                function(
                    kernel,
                    device.as_raw(),
                    query.name,
                    input_size,
                    input,
                    size,
                    value,
                    size_out,
                )
            })
        }))
    }
}
