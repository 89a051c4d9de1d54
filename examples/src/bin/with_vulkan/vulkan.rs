//! A Vulkan device that exports memory and semaphores.

use std::cell::RefCell;
use std::os::fd::{FromRawFd, OwnedFd};

use anyhow::{Context, Result};
use ash::{Device, Entry, Instance, khr, vk};
use claret::Uuid;

pub const MEMORY_HANDLE: vk::ExternalMemoryHandleTypeFlags =
    vk::ExternalMemoryHandleTypeFlags::OPAQUE_FD;

type Destroy = Box<dyn FnOnce(&Device)>;

pub struct Vulkan {
    pub device: Device,
    /// The queue's family.
    pub family: u32,
    queue: vk::Queue,
    pool: vk::CommandPool,
    physical: vk::PhysicalDevice,
    instance: Instance,
    /// Every object lives until the device is dropped.
    objects: RefCell<Vec<Destroy>>,
    _library: Entry,
}

impl Vulkan {
    /// Opens the device with this UUID, if Vulkan is installed and has it.
    pub fn open(uuid: Uuid) -> Result<Option<Self>> {
        // SAFETY: the library is Vulkan's loader, and each call is given live objects.
        unsafe {
            let Ok(library) = Entry::load() else {
                return Ok(None);
            };
            let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_1);
            let settings = vk::InstanceCreateInfo::default().application_info(&application);
            let instance = match library.create_instance(&settings, None) {
                Err(vk::Result::ERROR_INCOMPATIBLE_DRIVER) => return Ok(None),
                instance => instance?,
            };
            let is_wanted = |&physical: &vk::PhysicalDevice| {
                let mut ids = vk::PhysicalDeviceIDProperties::default();
                let mut properties = vk::PhysicalDeviceProperties2::default().push_next(&mut ids);
                instance.get_physical_device_properties2(physical, &mut properties);
                ids.device_uuid == uuid.0
            };
            let devices = instance.enumerate_physical_devices()?;
            let Some(physical) = devices.into_iter().find(is_wanted) else {
                instance.destroy_instance(None);
                return Ok(None);
            };

            let families = instance.get_physical_device_queue_family_properties(physical);
            let family = (families.iter())
                .position(|family| family.queue_flags.contains(vk::QueueFlags::COMPUTE))
                .context("Vulkan's device has no compute queue")? as u32;
            let queues = [vk::DeviceQueueCreateInfo::default()
                .queue_family_index(family)
                .queue_priorities(&[1.0])];
            let extensions = [
                khr::external_memory_fd::NAME.as_ptr(),
                khr::external_semaphore_fd::NAME.as_ptr(),
            ];
            let settings = vk::DeviceCreateInfo::default()
                .queue_create_infos(&queues)
                .enabled_extension_names(&extensions);
            let device = (instance.create_device(physical, &settings, None))
                .context("Vulkan's device cannot be opened to export file descriptors")?;
            let settings = vk::CommandPoolCreateInfo::default().queue_family_index(family);
            Ok(Some(Self {
                queue: device.get_device_queue(family, 0),
                pool: device.create_command_pool(&settings, None)?,
                device,
                family,
                physical,
                instance,
                objects: RefCell::default(),
                _library: library,
            }))
        }
    }

    /// Calls `destroy` on `object`, which it gives back, when the device is dropped.
    pub fn own<T: Copy + 'static>(
        &self,
        object: T,
        destroy: unsafe fn(&Device, T, Option<&vk::AllocationCallbacks<'_>>),
    ) -> T {
        // SAFETY: the object is this device's, which is idle by then.
        let destroy = move |device: &Device| unsafe { destroy(device, object, None) };
        self.objects.borrow_mut().push(Box::new(destroy));
        object
    }

    /// Allocates memory of the first type that meets `needs` and has `flags`.
    pub fn allocate(
        &self,
        needs: vk::MemoryRequirements,
        flags: vk::MemoryPropertyFlags,
        settings: vk::MemoryAllocateInfo<'_>,
    ) -> Result<vk::DeviceMemory> {
        // SAFETY: the device is alive, and has the type that is chosen.
        unsafe {
            let offered = (self.instance).get_physical_device_memory_properties(self.physical);
            let (index, _) = ((0..).zip(offered.memory_types_as_slice()))
                .filter(|(index, _)| needs.memory_type_bits & (1 << index) != 0)
                .find(|(_, kind)| kind.property_flags.contains(flags))
                .with_context(|| format!("Vulkan has no suitable memory that is {flags:?}"))?;
            let settings = (settings.allocation_size(needs.size)).memory_type_index(index);
            let memory = self.device.allocate_memory(&settings, None)?;
            Ok(self.own(memory, Device::free_memory))
        }
    }

    /// Allocates the device's own memory, and gives a descriptor of it too.
    pub fn exported_memory(
        &self,
        needs: vk::MemoryRequirements,
    ) -> Result<(vk::DeviceMemory, OwnedFd)> {
        let mut export = vk::ExportMemoryAllocateInfo::default().handle_types(MEMORY_HANDLE);
        let settings = vk::MemoryAllocateInfo::default().push_next(&mut export);
        let memory = self.allocate(needs, vk::MemoryPropertyFlags::DEVICE_LOCAL, settings)?;
        let request = (vk::MemoryGetFdInfoKHR::default().memory(memory)).handle_type(MEMORY_HANDLE);
        let extension = khr::external_memory_fd::Device::new(&self.instance, &self.device);
        // SAFETY: the memory was made for export, and the new descriptor is ours.
        let descriptor = unsafe { OwnedFd::from_raw_fd(extension.get_memory_fd(&request)?) };
        Ok((memory, descriptor))
    }

    /// Makes a binary semaphore, and gives a descriptor of it too.
    pub fn exported_semaphore(&self) -> Result<(vk::Semaphore, OwnedFd)> {
        let kind = vk::ExternalSemaphoreHandleTypeFlags::OPAQUE_FD;
        let mut export = vk::ExportSemaphoreCreateInfo::default().handle_types(kind);
        let settings = vk::SemaphoreCreateInfo::default().push_next(&mut export);
        let extension = khr::external_semaphore_fd::Device::new(&self.instance, &self.device);
        // SAFETY: the semaphore is made for export, and the new descriptor is ours.
        unsafe {
            let semaphore = self.device.create_semaphore(&settings, None)?;
            self.own(semaphore, Device::destroy_semaphore);
            let request =
                (vk::SemaphoreGetFdInfoKHR::default().semaphore(semaphore)).handle_type(kind);
            let descriptor = extension.get_semaphore_fd(&request)?;
            Ok((semaphore, OwnedFd::from_raw_fd(descriptor)))
        }
    }

    /// Submits what `record` records, to run after `wait` and before `signal`. It does not block.
    ///
    /// # Safety
    ///
    /// The commands must be valid, and a signal must already be on its way for each wait.
    pub unsafe fn submit(
        &self,
        wait: &[vk::Semaphore],
        signal: &[vk::Semaphore],
        record: impl FnOnce(vk::CommandBuffer),
    ) -> Result<()> {
        let settings = vk::CommandBufferAllocateInfo::default()
            .command_pool(self.pool)
            .command_buffer_count(1);
        let stages = vec![vk::PipelineStageFlags::ALL_COMMANDS; wait.len()];
        // SAFETY: the caller vouches for the commands and the semaphores.
        unsafe {
            let commands = self.device.allocate_command_buffers(&settings)?;
            (self.device).begin_command_buffer(commands[0], &Default::default())?;
            record(commands[0]);
            self.device.end_command_buffer(commands[0])?;
            let batch = vk::SubmitInfo::default()
                .wait_semaphores(wait)
                .wait_dst_stage_mask(&stages)
                .command_buffers(&commands)
                .signal_semaphores(signal);
            Ok((self.device).queue_submit(self.queue, &[batch], vk::Fence::null())?)
        }
    }
}

impl Drop for Vulkan {
    fn drop(&mut self) {
        // SAFETY: the device is idle or lost, and each object is destroyed before its parent.
        unsafe {
            let _ = self.device.device_wait_idle();
            for destroy in self.objects.take() {
                destroy(&self.device);
            }
            self.device.destroy_command_pool(self.pool, None);
            self.device.destroy_device(None);
            self.instance.destroy_instance(None);
        }
    }
}
