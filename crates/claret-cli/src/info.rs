//! `claret info`.

use std::fmt::Write;

use anyhow::{Result, bail};
use claret::info::{Entry, Value};
use claret::{Context, Device, Platform, Program, Version};
use serde_json::json;

use crate::drivers::{self, Drivers};
use crate::options::DeviceChoice;
use crate::output::{self, BOLD, Format, GOOD, bytes, join};

/// List the platforms and devices
#[derive(clap::Args)]
#[command(after_help = "Examples:
  claret info
  claret info --device gpu --raw | grep MEM
  claret info --json | jq '.platforms[].devices[].info.CL_DEVICE_NAME'")]
pub struct Info {
    /// Print every query as `CL_NAME value`
    #[arg(long, conflicts_with = "json")]
    raw: bool,
    #[command(flatten)]
    device: DeviceChoice,
    #[command(flatten)]
    format: Format,
}

/// A platform, and its devices with their indices.
type Listing = (Platform, Vec<(usize, Device)>);

impl Info {
    pub fn execute(self) -> Result<()> {
        let drivers = Drivers::listed();
        let best = self.device.selector().best();
        let mut faults = drivers.as_ref().map(Drivers::faults).unwrap_or_default();
        let all = Device::all().unwrap_or_default();
        if let Err(error) = &best {
            if all.is_empty() {
                if faults.is_empty() && claret::sys::load().is_ok() {
                    faults.extend(drivers.as_ref().map(Drivers::summary));
                }
                faults.insert(0, error.to_string());
                bail!("{}", faults.join("\n  "));
            }
            if self.device.device.is_some() {
                bail!("{error}");
            }
            faults.push(error.to_string());
        }
        let shown = match self.device.device {
            Some(_) => self.device.selector().all()?,
            None => all.clone(),
        };
        let mut listings = Vec::new();
        let survey = drivers::survey()?;
        for (platform, own) in survey.platforms {
            let devices: Vec<_> = (all.iter().cloned().enumerate())
                .filter(|(_, device)| own.contains(device) && shown.contains(device))
                .collect();
            if !devices.is_empty() || self.device.device.is_none() {
                listings.push((platform, devices));
            }
        }
        faults.extend(survey.faults);
        faults.iter().for_each(output::warn);
        let best = best.ok();
        match (self.raw, self.format.json) {
            (true, _) => output::print(&raw(&listings)),
            (_, true) => output::print(&format!("{:#}\n", typed(&listings, best.as_ref()))),
            _ => output::print(&overview(&listings, best.as_ref())),
        }
    }
}

fn overview(listings: &[Listing], best: Option<&Device>) -> String {
    let mut text = String::new();
    for (platform, devices) in listings {
        let (name, version) = (platform.name(), platform.version());
        let _ = writeln!(text, "{BOLD}{name}{BOLD:#} (OpenCL {version})");
        if devices.is_empty() {
            text += "  no device\n";
        }
        for (index, device) in devices {
            let _ = write!(text, "  {index}: {BOLD}{}{BOLD:#}", device.name());
            if best == Some(device) {
                let _ = write!(text, " {GOOD}(default){GOOD:#}");
            }
            text = text + "\n" + &output::table(5, 2, &facts(device));
        }
    }
    text
}

fn facts(device: &Device) -> Vec<[String; 2]> {
    let kind = match (device.is_gpu(), device.shares_host_memory()) {
        (true, false) => "discrete GPU",
        (true, true) => "integrated GPU",
        _ if device.is_cpu() => "CPU",
        _ => "accelerator",
    };
    let features = [
        ("a compiler", device.has_compiler().unwrap_or(false)),
        ("double", device.has_f64()),
        ("half", device.has_extension("cl_khr_fp16")),
        ("images", device.has_images().unwrap_or(false)),
        (
            "SVM",
            device.svm_capabilities().unwrap_or_default() != Default::default(),
        ),
        ("sub-groups", device.max_sub_groups().unwrap_or(0) > 0),
        (
            "SPIR-V",
            device
                .intermediate_languages()
                .is_ok_and(|names| !names.is_empty()),
        ),
        ("pipes", device.max_pipe_args().unwrap_or(0) > 0),
        ("device queues", device.max_device_queues().unwrap_or(0) > 0),
        (
            "command buffers",
            device.has_extension("cl_khr_command_buffer"),
        ),
    ];
    let those = |wanted| {
        let matching = features.iter().filter(|(_, has)| *has == wanted);
        join(matching.map(|(name, _)| name), ", ")
    };
    let languages = device.opencl_c_versions().unwrap_or_default();
    let newest = languages.iter().map(|language| language.version).max();
    let language = newest
        .or(device.opencl_c_version().ok())
        .unwrap_or(Version::V1_0);
    let (version, driver) = (device.version(), device.driver_version());
    let (units, clock) = (
        device.compute_units(),
        device.max_clock_frequency().unwrap_or(0),
    );
    let [total, buffer, local] = [
        device.global_mem_size(),
        device.max_alloc_size(),
        device.local_mem_size(),
    ]
    .map(bytes);
    let items = device.max_work_group_size();
    let sides = join(device.max_work_item_sizes().unwrap_or_default(), " x ");
    let address = device.pci_address().map(|address| address.to_string());
    let rows = [
        ("type", format!("{kind}, {}", device.vendor())),
        (
            "version",
            format!("OpenCL {version}, OpenCL C {language}, driver {driver}"),
        ),
        ("compute", format!("{units} units at {clock} MHz")),
        ("memory", format!("{total}, up to {buffer} in one buffer")),
        (
            "work-group",
            format!("{items} items within {sides}, {local} of local memory"),
        ),
        ("has", those(true)),
        ("lacks", those(false)),
        ("PCI", address.unwrap_or_default()),
    ];
    let rows = rows.into_iter().filter(|(_, text)| !text.is_empty());
    rows.map(|(name, text)| [name.into(), text]).collect()
}

/// The device's own queries, and one that before OpenCL 3.0 only a kernel can answer.
fn entries(device: &Device) -> Vec<Entry> {
    let multiple = || {
        let source = "kernel void copy(global float *y, global const float *x) {
            y[get_global_id(0)] = x[get_global_id(0)];
        }";
        let program = Program::builder()
            .text("copy.cl", source)
            .build(&Context::new(device)?)?;
        program
            .kernel("copy")?
            .preferred_work_group_multiple(device)
    };
    let mut entries = device.info();
    if device.version() >= Version::V1_1 && device.has_compiler().unwrap_or(false) {
        entries.push(Entry {
            name: "CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE",
            value: multiple().map(Value::from),
        });
    }
    entries
}

fn raw(listings: &[Listing]) -> String {
    let lines = |entries: Vec<Entry>| {
        let row = |entry: Entry| match entry.value {
            Ok(value) => [entry.name.into(), raw_value(&value)],
            Err(error) => [entry.name.into(), format!("<{error}>").replace('\n', " ")],
        };
        output::table(0, 2, &entries.into_iter().map(row).collect::<Vec<_>>())
    };
    let mut sections = Vec::new();
    for (index, (platform, devices)) in listings.iter().enumerate() {
        sections.push(format!("# platform {index}\n{}", lines(platform.info())));
        for (index, device) in devices {
            sections.push(format!("# device {index}\n{}", lines(entries(device))));
        }
    }
    sections.join("\n")
}

/// As C programs show it, so that scripts written for `clinfo --raw` carry over.
fn raw_value(value: &Value) -> String {
    let packed = |version: Version| version.major << 22 | version.minor << 12 | version.patch;
    match value {
        Value::None | Value::Flags { bits: 0, .. } => String::new(),
        Value::Bool(true) => "CL_TRUE".into(),
        Value::Bool(false) => "CL_FALSE".into(),
        Value::Version(version) => format!("{:#x}", packed(*version)),
        Value::NameVersion(item) => format!("{}:{:#x}", item.name, packed(item.version)),
        Value::List(items) => join(items.iter().map(raw_value), " "),
        _ => value.to_string(),
    }
}

fn typed(listings: &[Listing], best: Option<&Device>) -> serde_json::Value {
    let device = |(index, device): &(usize, Device)| {
        let info = entries(device)
            .into_iter()
            .map(|entry| (entry.name, json!(entry)[entry.name].take()));
        json!({ "index": index, "default": best == Some(device), "info": info.collect::<serde_json::Value>() })
    };
    let platform = |(platform, devices): &Listing| {
        let devices: Vec<_> = devices.iter().map(device).collect();
        json!({ "info": platform, "devices": devices })
    };
    json!({ "platforms": listings.iter().map(platform).collect::<Vec<_>>() })
}
