//! Detects explicitly specified options that apply to none of the inputs.

use std::marker::PhantomData;

use anyhow::{Result, bail};
use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Args, Command, FromArgMatches};

use super::Input;

/// The long name of the first option of the group `T` that is on the command line, if any.
///
/// Flatten it into `T` as the first field: clap removes each value from the matches as it parses
/// the later fields.
#[derive(Clone)]
pub(crate) struct ExplicitArgs<T>(Option<String>, PhantomData<T>);

impl<T> ExplicitArgs<T> {
    /// Fails if an option of `T` was specified and `applies_to` is false for all `inputs`.
    /// `kind_name` names the applicable inputs in the message.
    pub(crate) fn check(
        &self,
        inputs: &[Input],
        kind_name: &str,
        applies_to: fn(&Input) -> bool,
    ) -> Result<()> {
        match &self.0 {
            Some(option) if !inputs.iter().any(applies_to) => bail!(
                "{}: --{option} is for {kind_name}; omit it, or specify the input format with --format",
                inputs[0].name
            ),
            _ => Ok(()),
        }
    }
}

impl<T: Args> FromArgMatches for ExplicitArgs<T> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let options = T::augment_args(Command::new(""));
        let explicit_option = options.get_arguments().find(|option| {
            matches.value_source(option.get_id().as_str()) == Some(ValueSource::CommandLine)
        });
        Ok(Self(explicit_option.and_then(Arg::get_long).map(str::to_owned), PhantomData))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|updated| *self = updated)
    }
}

impl<T: Args> Args for ExplicitArgs<T> {
    fn augment_args(command: Command) -> Command {
        command
    }

    fn augment_args_for_update(command: Command) -> Command {
        command
    }
}
