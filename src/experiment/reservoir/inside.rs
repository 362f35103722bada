//! What is measured of a reservoir itself, whatever it reads and with no readout.

use std::ops::Range;

use futures::future::try_join4;

use super::{
    Drive, Integration, Network, Proxy, Quality, lyapunov,
    runner::{Runner, only_if},
};
use crate::{Result, experiment::Sheet, figure::Figure, reservoir::Tape};

/// How a reservoir's units act on each other. A measurement that was not asked for is `None`.
#[derive(Debug, Clone)]
pub struct Inside {
    /// Its causal integration.
    pub integration: Option<Integration>,
    /// Its Φ proxy.
    pub phi: Option<Proxy>,
    /// Its largest Lyapunov exponent.
    pub lyapunov: Option<Figure>,
    /// What drives its units. An estimate leaves this out.
    pub drive: Option<Drive>,
}

/// Which measurements to take, and on what. Each stretch must have a position that counts.
pub(in crate::experiment) struct Wanted<'a> {
    pub causal: bool,
    pub lyapunov: bool,
    pub phi: bool,
    pub anatomy: bool,
    /// Where the reservoir is interfered with.
    pub probed: (Tape<'a>, Range<usize>),
    /// Where it is only watched.
    pub watched: (Tape<'a>, Range<usize>),
}

impl Inside {
    pub(in crate::experiment) async fn measure(
        runner: &Runner<'_>,
        network: &Network,
        wanted: Wanted<'_>,
        quality: Quality,
    ) -> Result<Self> {
        let Wanted { probed, watched, anatomy, .. } = wanted;
        let (phi, integration, lyapunov, probe) = try_join4(
            only_if(
                wanted.phi || anatomy,
                Proxy::measure(runner, watched.clone(), &network.settings, anatomy, quality),
            ),
            only_if(wanted.causal, Integration::measure(runner, network, probed.clone(), quality)),
            only_if(wanted.lyapunov, lyapunov::exponent(runner, probed, quality)),
            only_if(quality == Quality::Settled, runner.probe(watched)),
        )
        .await?;
        Ok(Self { integration, phi, lyapunov, drive: probe.map(Drive::new) })
    }

    pub(in crate::experiment) fn describe_integration(&self, sheet: &mut Sheet) {
        self.integration.iter().for_each(|integration| integration.describe(sheet));
        self.phi.iter().for_each(|phi| phi.describe(sheet));
    }

    pub(in crate::experiment) fn describe_stability(&self, network: &Network, sheet: &mut Sheet) {
        if let Some(exponent) = &self.lyapunov {
            sheet.record("lyapunov_exponent", exponent);
            sheet.status("lyapunov_status", exponent);
            let [low, high] =
                exponent.interval.clone().unwrap_or([0, 1].map(|_| exponent.value.clone()));
            let verdict = match (low.number(), high.number()) {
                (Some(low), _) if low > 0.0 => " (chaotic)",
                (_, Some(high)) if high >= 0.0 => " (at the edge of chaos)",
                _ => " (stable)",
            };
            sheet.line(&exponent.label, format!("{exponent}{verdict}"));
        }
        let radius = network.weights.recurrence.radius;
        sheet.fact("spectral_radius", radius);
        sheet.line("Spectral radius", format!("{radius:.6}"));
        self.drive.iter().for_each(|drive| drive.describe(sheet));
    }
}
