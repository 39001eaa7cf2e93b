//! `softraster view`: files in a window.

use anyhow::{Result, anyhow};
use softraster::{Application, Error};

use crate::args::DrawArgs;
use crate::common_args::CommonOptions;
use crate::input::{Input, InputKind};
use crate::{model, plot, window};

pub(crate) fn run(args: &DrawArgs) -> Result<()> {
    let (inputs, common) = (&Input::from_paths(&args.files, args.format)?, &args.common.load()?);
    args.plot.check_applicable(inputs).and(args.model.check_applicable(inputs))?;
    match InputKind::from_inputs(inputs)? {
        InputKind::Plot => {
            run_viewer(plot::Viewer::new(inputs, common, &args.plot)?, inputs, common)
        }
        InputKind::Model => {
            run_viewer(model::Viewer::new(inputs, common, &args.model)?, inputs, common)
        }
    }
}

fn run_viewer(viewer: impl Application, inputs: &[Input], common: &CommonOptions) -> Result<()> {
    let names = Vec::from_iter(inputs.iter().map(|input| &*input.name)).join(", ");
    let title = common.theme.title.as_ref().unwrap_or(&names);
    window::create_app(common.size, &common.theme).title(title).run(viewer).map_err(|error| {
        match error {
            Error::Window(_) => anyhow!("{error}, with softraster render"),
            other => other.into(),
        }
    })
}
