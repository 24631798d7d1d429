//! Who may approve.

use serde::Serialize;
use specta::Type;
use sprag_log::{PublicKey, Signer};

use super::{Keyring, Standing, StandingEvent};
use crate::{
    Error, ErrorCode, Project, Result, Time,
    journal::Subject,
    request::{Action, RequestView},
};

#[derive(Clone, Debug, PartialEq, Serialize, Type)]
pub struct Signatory {
    pub key: String,
    pub fingerprint: String,
    /// Pinned by this user, outside the project. An agent could have enrolled any other key itself.
    pub verified: bool,
}

#[derive(Clone, Debug, Serialize, Type)]
pub struct ApproverView {
    #[serde(flatten)]
    pub signatory: Signatory,
    pub since: Time,
    /// It let itself in, in place of a lost key.
    pub reset: bool,
    pub active: bool,
}

impl Project {
    pub fn approvers(&self) -> Result<Vec<ApproverView>> {
        let view = |it: super::standing::Approver| ApproverView {
            signatory: self.signatory(&it.key),
            since: it.since,
            reset: it.reset.is_some(),
            active: it.active,
        };
        Ok(self.standing_from_entries()?.approvers.into_iter().map(view).collect())
    }

    pub(crate) fn signatory(&self, key: &PublicKey) -> Signatory {
        let verified = self.host.data.as_deref().is_some_and(|data| Keyring::new(data).is_pinned(key));
        Signatory { key: key.as_str().into(), fingerprint: key.fingerprint(), verified }
    }

    /// The first approver is enrolled at once. A later one needs an approver to accept the request that this gives.
    pub fn enrol(&self, key: &PublicKey) -> Result<Option<RequestView>> {
        let mut writer = self.writer()?;
        let standing = self.standing_from_entries()?;
        let mut request = None;
        if standing.approvers.is_empty() {
            writer.add::<Standing>(Standing::PREFIX, StandingEvent::Enrolled { key: key.clone() })?;
        } else if !standing.is_approver(key) {
            request =
                Some(self.file_request(&mut writer, Action::Enrol { key: key.as_str().into() }.into())?);
        }
        writer.commit()?;
        request.map(|id| self.request(&id)).transpose()
    }

    pub fn remove_approver(&self, key: &PublicKey, signer: &Signer) -> Result<()> {
        let standing = self.standing()?;
        if !standing.is_approver(key) {
            let message = format!("The key {} is not an approver.", key.fingerprint());
            return Err(Error::new(ErrorCode::NotFound, message, "`sprag approver list` shows them."));
        }
        if standing.approvers.iter().all(|approver| !approver.active || approver.key == *key) {
            return Err(Error::new(
                ErrorCode::NotReady,
                "That is the only approver.",
                "Add another one first.",
            ));
        }
        self.sign_own(Action::RemoveApprover { key: key.as_str().into() }, signer).map(drop)
    }

    /// Enrols the signer in place of a lost key. Only the app offers this, and the log shows it for good.
    pub fn reset_key(&self, signer: &Signer) -> Result<()> {
        self.sign_own(Action::ResetKey, signer).map(drop)
    }
}
