//! What all benches of one run share.

use std::cell::RefCell;

use anyhow::Result;

use crate::algorithms::Peers;
use crate::array_peer::ArrayPeer;
use crate::library::Libraries;
use crate::options::{Options, Who};
use crate::report::Report;
use crate::target::Target;

pub struct Session {
    pub options: Options,
    pub target: Target,
    pub report: RefCell<Report>,
    pub libraries: Libraries,
    pub peers: Peers,
    pub array_peer: ArrayPeer,
}

impl Session {
    pub fn new(options: Options) -> Result<Self> {
        let target = Target::best()?;
        Ok(Self {
            report: RefCell::new(Report::new(&options, target.name())?),
            libraries: Libraries::new(target.clone()),
            peers: Peers::new()?,
            array_peer: ArrayPeer::new()?,
            options,
            target,
        })
    }

    /// Whether this contender takes part.
    pub fn wants(&self, who: Who) -> bool {
        match self.options.who.as_slice() {
            [] => who != Who::Rayon || self.target.device.is_cpu(),
            named => named.contains(&who),
        }
    }
}
