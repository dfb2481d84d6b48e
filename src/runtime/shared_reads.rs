//! Lets the requests that wait in one object share a read, so that a burst does not repeat it.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use futures::lock::Mutex;

#[derive(Default)]
pub struct SharedReads(RefCell<BTreeMap<&'static str, Rc<Read>>>);

#[derive(Default)]
struct Read {
    started: Cell<u64>,
    /// The last result, with the count of `started` that it belongs to. Locked while a read runs.
    last: Mutex<Option<(u64, Box<dyn Any>)>>,
}

impl SharedReads {
    pub async fn share<T: Clone + 'static>(
        &self,
        name: &'static str,
        will_do: impl Fn(&T) -> bool,
        work: impl Future<Output = T>,
    ) -> T {
        let read = self.0.borrow_mut().entry(name).or_default().clone();
        let started_before_us = read.started.get();
        let mut last = read.last.lock().await;
        if let Some((started, result)) = last.as_ref()
            && let Some(result) = result.downcast_ref::<T>()
            && (*started > started_before_us || will_do(result))
        {
            return result.clone();
        }
        read.started.update(|started| started + 1);
        let result = work.await;
        *last = Some((read.started.get(), Box::new(result.clone())));
        result
    }
}

#[cfg(test)]
mod tests {
    use futures::executor::block_on;
    use futures::future::{join, join_all};

    use super::*;

    #[test]
    fn those_who_wait_share_one_read_that_began_after_they_came() {
        let (reads, count) = (SharedReads::default(), Cell::new(0));
        let (release, released) = futures::channel::oneshot::channel();
        let next = async || count.replace(count.get() + 1);
        let first = reads.share("config", |_| false, async {
            released.await.map(drop).ok().and(Some(next().await))
        });
        let others = join_all(
            [(); 3].map(|()| reads.share("config", |_| false, async { Some(next().await) })),
        );
        let (results, _) = block_on(join(join(first, others), async { release.send(()) }));
        assert_eq!(results, (Some(0), vec![Some(1); 3]));
    }
}
