//! A Vulkan buffer or image in exported memory, and the commands that hand it over and take it back.

use std::os::fd::OwnedFd;

use anyhow::Result;
use ash::{Device, vk};

use crate::vulkan::{MEMORY_HANDLE, Vulkan};

/// An odd width makes Vulkan pad the rows of a linear image.
pub const WIDTH: usize = 601;
pub const HEIGHT: usize = 200;
pub const LEN: usize = WIDTH * HEIGHT;

const BYTES: u64 = (LEN * size_of::<u32>()) as u64;
const EXTENT: vk::Extent3D = vk::Extent3D {
    width: WIDTH as u32,
    height: HEIGHT as u32,
    depth: 1,
};
const COLOR: vk::ImageAspectFlags = vk::ImageAspectFlags::COLOR;
/// OpenCL knows nothing of image layouts, so the image stays in this one.
const LAYOUT: vk::ImageLayout = vk::ImageLayout::GENERAL;

#[derive(Clone, Copy)]
enum Object {
    Buffer(vk::Buffer),
    Image(vk::Image),
}

/// `LEN` values of `u32`.
pub struct Shared<'a> {
    vulkan: &'a Vulkan,
    object: Object,
    /// The bytes from one row of a linear image to the next.
    pub row_pitch: Option<usize>,
    /// The host's values go through this buffer, which stays mapped.
    staging: vk::Buffer,
    mapped: *mut u32,
}

fn buffer_settings<'a>() -> vk::BufferCreateInfo<'a> {
    let usage = vk::BufferUsageFlags::TRANSFER_SRC | vk::BufferUsageFlags::TRANSFER_DST;
    vk::BufferCreateInfo::default().size(BYTES).usage(usage)
}

impl<'a> Shared<'a> {
    /// Makes a buffer, and gives a descriptor of its memory too.
    pub fn buffer(vulkan: &'a Vulkan) -> Result<(Self, OwnedFd)> {
        let device = &vulkan.device;
        let mut external =
            vk::ExternalMemoryBufferCreateInfo::default().handle_types(MEMORY_HANDLE);
        // SAFETY: the memory is allocated to suit the buffer.
        unsafe {
            let buffer = device.create_buffer(&buffer_settings().push_next(&mut external), None)?;
            vulkan.own(buffer, Device::destroy_buffer);
            let needs = device.get_buffer_memory_requirements(buffer);
            let (memory, descriptor) = vulkan.exported_memory(needs)?;
            device.bind_buffer_memory(buffer, memory, 0)?;
            Ok((Self::new(vulkan, Object::Buffer(buffer), None)?, descriptor))
        }
    }

    /// Makes an image, and gives a descriptor of its memory too.
    pub fn image(vulkan: &'a Vulkan, tiling: vk::ImageTiling) -> Result<(Self, OwnedFd)> {
        let device = &vulkan.device;
        let mut external = vk::ExternalMemoryImageCreateInfo::default().handle_types(MEMORY_HANDLE);
        let usage = vk::ImageUsageFlags::TRANSFER_SRC
            | vk::ImageUsageFlags::TRANSFER_DST
            | vk::ImageUsageFlags::STORAGE;
        let settings = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(vk::Format::R32_UINT)
            .extent(EXTENT)
            .mip_levels(1)
            .array_layers(1)
            .samples(vk::SampleCountFlags::TYPE_1)
            .tiling(tiling)
            .usage(usage)
            .push_next(&mut external);
        // SAFETY: the memory is allocated to suit the image, and only a linear one has a pitch.
        unsafe {
            let image = vulkan.own(device.create_image(&settings, None)?, Device::destroy_image);
            let needs = device.get_image_memory_requirements(image);
            let (memory, descriptor) = vulkan.exported_memory(needs)?;
            device.bind_image_memory(image, memory, 0)?;
            let pixels = vk::ImageSubresource::default().aspect_mask(COLOR);
            let row_pitch = (tiling == vk::ImageTiling::LINEAR)
                .then(|| device.get_image_subresource_layout(image, pixels).row_pitch as usize);
            Ok((
                Self::new(vulkan, Object::Image(image), row_pitch)?,
                descriptor,
            ))
        }
    }

    fn new(vulkan: &'a Vulkan, object: Object, row_pitch: Option<usize>) -> Result<Self> {
        let device = &vulkan.device;
        let flags = vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
        // SAFETY: the memory is allocated to suit the buffer, and to be mapped.
        unsafe {
            let staging = device.create_buffer(&buffer_settings(), None)?;
            vulkan.own(staging, Device::destroy_buffer);
            let needs = device.get_buffer_memory_requirements(staging);
            let memory = vulkan.allocate(needs, flags, Default::default())?;
            device.bind_buffer_memory(staging, memory, 0)?;
            let mapped = device.map_memory(memory, 0, BYTES, Default::default())?;
            Ok(Self {
                vulkan,
                object,
                row_pitch,
                staging,
                mapped: mapped.cast(),
            })
        }
    }

    /// Starts to write `values`, hand the memory over and signal `ready`.
    pub fn send(&self, values: &[u32], ready: vk::Semaphore) -> Result<()> {
        let (device, family) = (&self.vulkan.device, self.vulkan.family);
        // SAFETY: the staging buffer has `LEN` values, and is idle after each `receive`.
        unsafe {
            std::slice::from_raw_parts_mut(self.mapped, LEN).copy_from_slice(values);
            self.vulkan.submit(&[], &[ready], |commands| {
                self.barrier(commands, vk::ImageLayout::UNDEFINED, family, family);
                match self.object {
                    Object::Buffer(to) => {
                        device.cmd_copy_buffer(commands, self.staging, to, &bytes())
                    }
                    Object::Image(to) => {
                        device.cmd_copy_buffer_to_image(
                            commands,
                            self.staging,
                            to,
                            LAYOUT,
                            &pixels(),
                        );
                    }
                }
                self.barrier(commands, LAYOUT, family, vk::QUEUE_FAMILY_EXTERNAL);
            })
        }
    }

    /// Takes the memory back after `done`, and waits for its values.
    pub fn receive(&self, done: vk::Semaphore) -> Result<Vec<u32>> {
        let (device, family) = (&self.vulkan.device, self.vulkan.family);
        // SAFETY: the staging buffer has `LEN` values, and is read once the device is idle.
        unsafe {
            self.vulkan.submit(&[done], &[], |commands| {
                self.barrier(commands, LAYOUT, vk::QUEUE_FAMILY_EXTERNAL, family);
                match self.object {
                    Object::Buffer(from) => {
                        device.cmd_copy_buffer(commands, from, self.staging, &bytes());
                    }
                    Object::Image(from) => {
                        device.cmd_copy_image_to_buffer(
                            commands,
                            from,
                            LAYOUT,
                            self.staging,
                            &pixels(),
                        );
                    }
                }
                let to_host = vk::MemoryBarrier::default()
                    .src_access_mask(vk::AccessFlags::TRANSFER_WRITE)
                    .dst_access_mask(vk::AccessFlags::HOST_READ);
                let (from, to) = (
                    vk::PipelineStageFlags::TRANSFER,
                    vk::PipelineStageFlags::HOST,
                );
                device.cmd_pipeline_barrier(
                    commands,
                    from,
                    to,
                    Default::default(),
                    &[to_host],
                    &[],
                    &[],
                );
            })?;
            device.device_wait_idle()?;
            Ok(std::slice::from_raw_parts(self.mapped, LEN).to_vec())
        }
    }

    /// Passes the object from one queue family to another. To Vulkan, OpenCL is the external one.
    ///
    /// # Safety
    ///
    /// `commands` must be recording, and an image must be in the layout `old` or lose its pixels.
    unsafe fn barrier(
        &self,
        commands: vk::CommandBuffer,
        old: vk::ImageLayout,
        from: u32,
        to: u32,
    ) {
        let access = vk::AccessFlags::MEMORY_READ | vk::AccessFlags::MEMORY_WRITE;
        let (mut buffers, mut images) = (Vec::new(), Vec::new());
        match self.object {
            Object::Buffer(buffer) => buffers.push(
                vk::BufferMemoryBarrier::default()
                    .buffer(buffer)
                    .size(vk::WHOLE_SIZE)
                    .src_access_mask(access)
                    .dst_access_mask(access)
                    .src_queue_family_index(from)
                    .dst_queue_family_index(to),
            ),
            Object::Image(image) => images.push(
                vk::ImageMemoryBarrier::default()
                    .image(image)
                    .subresource_range(
                        vk::ImageSubresourceRange::default()
                            .aspect_mask(COLOR)
                            .level_count(1)
                            .layer_count(1),
                    )
                    .old_layout(old)
                    .new_layout(LAYOUT)
                    .src_access_mask(access)
                    .dst_access_mask(access)
                    .src_queue_family_index(from)
                    .dst_queue_family_index(to),
            ),
        }
        let (device, all) = (&self.vulkan.device, vk::PipelineStageFlags::ALL_COMMANDS);
        // SAFETY: passed on from the caller.
        unsafe {
            device.cmd_pipeline_barrier(
                commands,
                all,
                all,
                Default::default(),
                &[],
                &buffers,
                &images,
            );
        }
    }
}

fn bytes() -> [vk::BufferCopy; 1] {
    [vk::BufferCopy::default().size(BYTES)]
}

fn pixels() -> [vk::BufferImageCopy; 1] {
    let layers = (vk::ImageSubresourceLayers::default().aspect_mask(COLOR)).layer_count(1);
    [(vk::BufferImageCopy::default().image_subresource(layers)).image_extent(EXTENT)]
}
