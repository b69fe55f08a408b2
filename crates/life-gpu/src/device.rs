//! The adapter, with its failures as errors. wgpu reports them to callbacks, or else panics.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::AtomicU64;
use std::sync::{Arc, OnceLock, mpsc};

use life_core::{Error, ErrorKind};
use wgpu::{BindGroup, Buffer, BufferUsages, ComputePipeline};

use crate::Result;

#[derive(Clone, Debug)]
pub(crate) struct Device {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub info: wgpu::AdapterInfo,
    /// The bytes of the largest buffer that a shader can be given. Tests lower it.
    pub buffer_limit: Arc<AtomicU64>,
    /// The first failure. Later ones follow from it.
    failure: Arc<OnceLock<Error>>,
}

fn failure(kind: ErrorKind, what: &str, cause: &dyn std::fmt::Display) -> Error {
    let cause = cause.to_string();
    Error::new(
        kind,
        format!("the GPU {what} ({})", cause.split_whitespace().collect::<Vec<_>>().join(" ")),
    )
}

impl Device {
    pub fn open() -> Result<Self> {
        let instance =
            wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let strongest = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::HighPerformance,
            ..Default::default()
        };
        let adapter = pollster::block_on(instance.request_adapter(&strongest)).map_err(|_| {
            Error::new(ErrorKind::Unsupported, "no GPU adapter was found; install your card's driver for Vulkan, Metal or DirectX 12")
        })?;
        let limits = adapter.limits();
        let wanted = wgpu::DeviceDescriptor {
            required_features: adapter.features() & wgpu::Features::SUBGROUP,
            required_limits: limits.clone(),
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&wanted))
            .map_err(|error| failure(ErrorKind::Unsupported, "cannot be opened", &error))?;

        let first = Arc::<OnceLock<Error>>::default();
        let (on_error, on_loss) = (first.clone(), first.clone());
        device.on_uncaptured_error(Arc::new(move |error| {
            on_error.get_or_init(|| match error {
                wgpu::Error::OutOfMemory { .. } => {
                    Error::new(ErrorKind::OutOfMemory, "the GPU has too little memory")
                }
                other => failure(ErrorKind::Unsupported, "has failed", &other),
            });
        }));
        device.set_device_lost_callback(move |reason, message| {
            on_loss.get_or_init(|| {
                failure(ErrorKind::Unsupported, "was lost", &format!("{reason:?} {message}"))
            });
        });
        let buffer_limit =
            Arc::new(limits.max_storage_buffer_binding_size.min(limits.max_buffer_size).into());
        Ok(Self { device, queue, info: adapter.get_info(), buffer_limit, failure: first })
    }

    pub fn is_software(&self) -> bool {
        self.info.device_type == wgpu::DeviceType::Cpu
    }

    /// The fewest threads of a subgroup, if a workgroup of this size consists of whole ones.
    pub fn subgroup_size(&self, workgroup: u32) -> Option<u32> {
        let has_subgroups = self.device.features().contains(wgpu::Features::SUBGROUP);
        (has_subgroups && workgroup.is_multiple_of(self.info.subgroup_max_size))
            .then_some(self.info.subgroup_min_size)
    }

    /// Fails if anything has so far.
    pub fn check(&self) -> Result {
        self.failure.get().cloned().map_or(Ok(()), Err)
    }

    fn lost(&self, cause: &str) -> Error {
        self.failure.get_or_init(|| failure(ErrorKind::Unsupported, "was lost", &cause)).clone()
    }

    /// Has the device do what `record` says, and waits for that.
    pub fn run(&self, record: impl FnOnce(&mut wgpu::CommandEncoder)) -> Result {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        record(&mut encoder);
        self.queue.submit([encoder.finish()]);
        self.wait()
    }

    fn wait(&self) -> Result {
        // wgpu panics if the device is lost while it waits.
        match catch_unwind(AssertUnwindSafe(|| {
            self.device.poll(wgpu::PollType::wait_indefinitely())
        })) {
            Ok(Ok(_)) => self.check(),
            _ => Err(self.lost("it does not answer")),
        }
    }

    /// Shows `read` a buffer's words. They pass through `staging`, which must be as large.
    pub fn read<T>(
        &self,
        buffer: &Buffer,
        staging: &Buffer,
        read: impl FnOnce(&[u32]) -> T,
    ) -> Result<T> {
        self.run(|encoder| encoder.copy_buffer_to_buffer(buffer, 0, staging, 0, buffer.size()))?;
        let (sender, mapped) = mpsc::channel();
        staging.map_async(wgpu::MapMode::Read, ..buffer.size(), move |outcome| {
            _ = sender.send(outcome)
        });
        self.wait()?;
        // The callback may be under way on another thread that waits for the same device.
        let view = mapped
            .recv()
            .ok()
            .and_then(|outcome| outcome.ok())
            .and_then(|()| staging.get_mapped_range(..buffer.size()).ok());
        let result = read(bytemuck::cast_slice(
            &view.ok_or_else(|| self.lost("its memory cannot be read"))?,
        ));
        staging.unmap();
        self.check().map(|()| result)
    }

    fn buffer(&self, size: u64, usage: BufferUsages) -> Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size,
            usage,
            mapped_at_creation: false,
        })
    }

    pub fn storage(&self, bytes: u64) -> Buffer {
        self.buffer(bytes, BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST)
    }

    pub fn staging(&self, bytes: u64) -> Buffer {
        self.buffer(bytes, BufferUsages::MAP_READ | BufferUsages::COPY_DST)
    }

    pub fn uniform(&self, words: &[u32]) -> Buffer {
        let buffer =
            self.buffer(size_of_val(words) as u64, BufferUsages::UNIFORM | BufferUsages::COPY_DST);
        self.queue.write_buffer(&buffer, 0, bytemuck::cast_slice(words));
        buffer
    }

    pub fn pipeline(&self, source: &str) -> ComputePipeline {
        let source = wgpu::ShaderSource::Wgsl(source.into());
        let module =
            self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
        self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: None,
            module: &module,
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        })
    }

    /// The buffers get the bindings from 0 on.
    pub fn bind(&self, pipeline: &ComputePipeline, group: u32, buffers: &[&Buffer]) -> BindGroup {
        let resources = buffers.iter().map(|buffer| buffer.as_entire_binding());
        let entries: Vec<_> = (0..)
            .zip(resources)
            .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource })
            .collect();
        let layout = pipeline.get_bind_group_layout(group);
        self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &layout,
            entries: &entries,
        })
    }
}
