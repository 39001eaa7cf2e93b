//! `--wide`: a parameter sweep of softraster over configurations that it was not tuned for. A cell
//! much slower than its neighbors indicates a performance cliff.

mod extras;

use std::hash::{DefaultHasher, Hash, Hasher};

use common_args::CommonArgs;
use softraster::{Canvas, ChannelOrder, Color};
use workloads::backend::{measure_sample, time_ms};
use workloads::scenes::SCENE_WORKLOADS;
use workloads::{DrawKind, HEIGHT, Input, WIDTH, WORKLOADS, Workload};

use crate::backend_2d::{self, BATCH, CanvasFn, SCENE, SINGLE};
use crate::backend_3d::{self, DRAWS, WORLD};

#[derive(Clone, Copy)]
struct Config {
    name: &'static str,
    size: [usize; 2],
    /// The size of the top-left region that contains the 2D items. Defaults to `size`.
    region_size: Option<[usize; 2]>,
    /// The number of 2D items. Defaults to a tenth of the workload's count.
    count: Option<usize>,
    background: Color,
    order: ChannelOrder,
    is_single_threaded: bool,
}

const DEFAULT_CONFIG: Config = Config {
    name: "1080p",
    size: [WIDTH, HEIGHT],
    region_size: None,
    count: None,
    background: Color::BLACK,
    order: ChannelOrder::Rgba,
    is_single_threaded: false,
};

const CONFIGS: [Config; 9] = [
    DEFAULT_CONFIG,
    Config { name: "one thread", is_single_threaded: true, ..DEFAULT_CONFIG },
    Config { name: "transparent", background: Color::TRANSPARENT, ..DEFAULT_CONFIG },
    Config { name: "BGRA", order: ChannelOrder::Bgra, ..DEFAULT_CONFIG },
    Config { name: "4K", size: [3840, 2160], ..DEFAULT_CONFIG },
    Config { name: "320x240", size: [320, 240], count: Some(1000), ..DEFAULT_CONFIG },
    Config { name: "64x64", size: [64, 64], count: Some(10), ..DEFAULT_CONFIG },
    Config { name: "corner", region_size: Some([300, 300]), ..DEFAULT_CONFIG },
    Config { name: "10M", count: Some(10_000_000), ..DEFAULT_CONFIG },
];
/// The number of leading `CONFIGS` that apply to 3D. The last two only change the 2D input.
const CONFIG_COUNT_3D: usize = 7;

/// Prints nanoseconds per item for 2D workloads and milliseconds per frame for 3D scenes.
pub fn run_sweep(common: &CommonArgs) {
    print_header("ns an item", &CONFIGS);
    for workload in WORKLOADS.iter().filter(|workload| workload.kind != DrawKind::Clear) {
        for interface in [BATCH, SINGLE, SCENE] {
            let name = format!("{}, {interface}", workload.name);
            print_2d_row(common, &name, workload, &|input| {
                backend_2d::create_draw_fn(interface, input)
            });
        }
    }
    for (name, workload_name, create) in extras::EXTRAS_2D {
        let workload = WORKLOADS
            .iter()
            .find(|workload| workload.name == workload_name)
            .expect("workload name should be in WORKLOADS");
        print_2d_row(common, name, workload, &|input| Some(create(input)));
    }

    println!();
    print_header("ms a frame", &CONFIGS[..CONFIG_COUNT_3D]);
    for workload in SCENE_WORKLOADS.iter().filter(|workload| !workload.name.starts_with("3d-10m")) {
        for interface in [DRAWS, WORLD] {
            let name = format!("{}, {interface}", workload.name);
            let scene = common.matches_filter(&name).then(|| (workload.build_scene)(common.seed));
            if let Some(scene) = scene.filter(|scene| scene.size == DEFAULT_CONFIG.size) {
                print_3d_row(&name, &|| backend_3d::create_draw_fn(interface, &scene));
            }
        }
    }
    for (name, create) in
        extras::EXTRAS_3D.into_iter().filter(|(name, _)| common.matches_filter(name))
    {
        print_3d_row(name, &|| Some(create()));
    }
}

type CreateDrawFn<'a> = dyn for<'i> Fn(&'i Input) -> Option<CanvasFn<'i>> + Sync + 'a;

fn print_2d_row(common: &CommonArgs, name: &str, workload: &Workload, create: &CreateDrawFn<'_>) {
    if !common.matches_filter(name) {
        return;
    }
    print_row(name, &CONFIGS, |config, image_hasher| {
        let count = config.count.unwrap_or(workload.count / 10);
        // Skip counts above 10 times the workload's: that many large items would take minutes.
        if count > 10 * workload.count {
            return None;
        }
        let region_size = config.region_size.unwrap_or(config.size);
        let input =
            Input::with_screen_size(region_size, Workload { count, ..*workload }, common.seed);
        Some(measure_draw(config, create(&input)?, image_hasher) * 1e6 / count as f64)
    });
}

fn print_3d_row<'a>(name: &str, create: &(dyn Fn() -> Option<CanvasFn<'a>> + Sync)) {
    print_row(name, &CONFIGS[..CONFIG_COUNT_3D], |config, image_hasher| {
        Some(measure_draw(config, create()?, image_hasher))
    });
}

fn print_header(unit: &str, configs: &[Config]) {
    let names = String::from_iter(configs.iter().map(|config| format!(" {} |", config.name)));
    println!("| {unit} |{names} pixels |");
    println!("| --- |{} --- |", " --: |".repeat(configs.len()));
}

/// Prints one time per configuration, then a hash of all the row's images. An optimization must not
/// change the hash.
fn print_row(
    name: &str,
    configs: &[Config],
    measure_cell: impl Fn(&Config, &mut DefaultHasher) -> Option<f64> + Sync,
) {
    let single_thread_pool =
        rayon::ThreadPoolBuilder::new().num_threads(1).build().expect("thread pool should start");
    let mut image_hasher = DefaultHasher::new();
    let times = Vec::from_iter(configs.iter().map(|config| match config.is_single_threaded {
        true => single_thread_pool.install(|| measure_cell(config, &mut image_hasher)),
        false => measure_cell(config, &mut image_hasher),
    }));
    if times[0].is_some() {
        let format_time = |time: &Option<f64>| time.map_or_default(|time| format!("{time:.2}"));
        let cells =
            String::from_iter(times.iter().map(|time| format!(" {:>8} |", format_time(time))));
        println!("| {name:26} |{cells} {:08x} |", image_hasher.finish() as u32);
    }
}

/// Returns the median time of `draw` in milliseconds, and adds the image to `image_hasher`.
fn measure_draw(config: &Config, mut draw: CanvasFn<'_>, image_hasher: &mut DefaultHasher) -> f64 {
    let [width, height] = config.size;
    let mut bytes = vec![0; 4 * width * height];
    let canvas =
        Canvas::from_bytes(&mut bytes, width as u32, height as u32, 4 * width, config.order);
    let mut canvas = canvas.expect("image dimensions should be valid");
    let ms = measure_sample(|| {
        canvas.fill(config.background);
        time_ms(|| draw(&mut canvas))
    });
    bytes.hash(image_hasher);
    ms
}
