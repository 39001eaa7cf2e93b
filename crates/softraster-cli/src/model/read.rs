//! Reading models, with a hint for each error and warning that an option can fix.

use anyhow::{Context, Result, anyhow};
use softraster_formats::model::{Error, Missing, Model, Options, References, Warning};

use super::args::ModelArgs;
use crate::common_args::CommonOptions;
use crate::input::{Input, InputKind};
use crate::terminal::{print_warning, shell_quote};

/// Further warnings of one file are only counted.
const MAX_WARNING_COUNT: usize = 20;

pub(super) fn load_model(input: &Input, common: &CommonOptions, args: &ModelArgs) -> Result<Model> {
    let mut options = to_options(input, args);
    options.skips_textures = common.color.is_some();
    let model = match &input.path {
        Some(path) => Model::load(path, &options),
        None => Model::read(
            input.open()?,
            options.format.context("the input is not a model")?,
            &options,
        ),
    };
    let model = model.map_err(|error| match &error {
        Error::Missing(missing) => anyhow!("{error}{}", format_hint(missing)),
        Error::TooManyPixels => anyhow!("{error}; shrink them, or leave them out with --color"),
        _ => error.into(),
    })?;
    for warning in model.warnings.iter().take(MAX_WARNING_COUNT) {
        let hint = if let Warning::Missing(missing) = warning {
            format_hint(missing)
        } else {
            String::new()
        };
        print_warning(format_args!("{}: {warning}{hint}", input.name));
    }
    if let omitted_count @ 1.. = model.warnings.len().saturating_sub(MAX_WARNING_COUNT) {
        print_warning(format_args!("{}: and {omitted_count} more warnings", input.name));
    }
    Ok(model)
}

/// The files that `input` refers to, if it is a model and can be parsed that far.
pub(crate) fn read_references(input: &Input, args: &ModelArgs) -> Option<References> {
    // A pipe can be read only once.
    let path =
        input.path.as_ref().filter(|path| input.kind() == InputKind::Model && path.is_file())?;
    References::of(path, &to_options(input, args)).ok()
}

fn to_options(input: &Input, args: &ModelArgs) -> Options {
    let mut options = Options::default();
    (options.format, options.assets) = (input.format.to_model_format(), args.assets.clone());
    options
}

fn format_hint(missing: &Missing) -> String {
    match &missing.folder {
        Some(directory) => {
            format!("; to read it, add --assets {}", shell_quote(&directory.to_string_lossy()))
        }
        None => "; put it beside the model, or give its directory with --assets".to_owned(),
    }
}
