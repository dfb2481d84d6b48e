//! The ports in memory, and a deterministic scheduler for alarms and timers.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::future::{Future, pending, poll_fn};
use std::mem::take;
use std::pin::pin;
use std::rc::{Rc, Weak};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Context, Poll, Wake, Waker};
use std::time::Duration;

use async_trait::async_trait;
use concierge::APP;
use concierge::error::{Error, Result};
use concierge::ports::{
    Ai, Clock, Crypto, Http, Log, Method, ObjectClass, ObjectName, Objects, Request, Response,
    Store,
};
use concierge::runtime::Storage;
use concierge::runtime::router::Buffered;
use concierge::runtime::{Ctx, Ports};
use concierge::settings::Settings;
use concierge::time::{DAY, Timestamp};
use futures::future::LocalBoxFuture;
use serde_json::Value;

use super::sqlite::Sqlite;
use super::{GitHub, WORKERS_AI_URL, hmac};

/// In stored text, it is followed by an object's class, name and alarm.
const SECTION: &str = "\n-- object ";

/// What becomes of an outgoing request.
#[derive(Debug, Clone)]
pub enum Fault {
    /// It is not carried out, and gets this.
    Answer(Response),
    /// It is not carried out, and times out.
    Hang,
    /// It is carried out, and gets a 502.
    LandThenFail,
    /// It gets a 502 at once, and is carried out this much later.
    LandLate(Duration),
    /// It is carried out and answered after this long.
    Slow(Duration),
}

#[derive(Debug, Clone)]
pub struct Exchange {
    pub at: Timestamp,
    pub request: Request,
}

/// An object's disk, and the app's view of it, which a crash loses.
type Stored = (Rc<Sqlite>, Rc<Storage>);
type Handler = dyn FnMut(&Request) -> Option<Response>;
type Faults = dyn FnMut(&Request) -> Option<Fault>;

pub struct Runtime {
    this: Weak<Self>,
    pub now: Cell<Timestamp>,
    pub settings: RefCell<BTreeMap<String, String>>,
    pub github: RefCell<GitHub>,
    pub handlers: RefCell<Vec<Box<Handler>>>,
    pub faults: RefCell<Box<Faults>>,
    pub crashes: RefCell<Box<dyn FnMut() -> bool>>,
    pub exchanges: RefCell<Vec<Exchange>>,
    pub logs: RefCell<Vec<Value>>,
    pub object_requests: Cell<usize>,
    objects: RefCell<BTreeMap<ObjectName, Stored>>,
    running: RefCell<BTreeMap<ObjectName, LocalBoxFuture<'static, ()>>>,
    timers: RefCell<BTreeMap<(Timestamp, u64), Waker>>,
    late: RefCell<Vec<(Timestamp, Request)>>,
    counter: Cell<u64>,
    in_alarm: Cell<bool>,
    crashed: Cell<bool>,
    woken: Arc<Woken>,
}

#[derive(Default)]
struct Woken(AtomicBool);

impl Wake for Woken {
    fn wake(self: Arc<Self>) {
        self.0.store(true, Ordering::Relaxed);
    }
}

impl Runtime {
    pub fn new() -> Rc<Self> {
        Rc::new_cyclic(|this| Self {
            this: this.clone(),
            now: Cell::new("2026-12-01T09:00:00Z".parse().unwrap()),
            settings: RefCell::default(),
            github: RefCell::new(GitHub::default()),
            handlers: RefCell::default(),
            faults: RefCell::new(Box::new(|_| None)),
            crashes: RefCell::new(Box::new(|| false)),
            exchanges: RefCell::default(),
            logs: RefCell::default(),
            object_requests: Cell::default(),
            objects: RefCell::default(),
            running: RefCell::default(),
            timers: RefCell::default(),
            late: RefCell::default(),
            counter: Cell::default(),
            in_alarm: Cell::default(),
            crashed: Cell::default(),
            woken: Arc::default(),
        })
    }

    pub fn ctx(&self) -> Ctx {
        let this = self.this.upgrade().unwrap();
        let source = this.clone();
        APP.ctx(Ports {
            settings: Rc::new(Settings::new(move |name| {
                source.settings.borrow().get(name).cloned()
            })),
            http: Rc::new(Invocation { runtime: this.clone(), subrequests: Cell::default() }),
            clock: this.clone(),
            crypto: this.clone(),
            objects: this.clone(),
            ai: this.clone(),
            log: this,
        })
    }

    pub fn run<T>(&self, work: impl Future<Output = T>) -> T {
        let mut work = pin!(work);
        loop {
            let waker = Waker::from(self.woken.clone());
            if let Poll::Ready(output) = work.as_mut().poll(&mut Context::from_waker(&waker)) {
                return output;
            }
            assert!(self.step(self.now.get() + DAY), "the work waits for nothing that will happen");
        }
    }

    /// Makes what progress it can now, or else moves on to the next moment at which something is
    /// due. False if there is none by `horizon`.
    pub fn step(&self, horizon: Timestamp) -> bool {
        if self.poll_alarms() {
            return true;
        }
        let running = self.running.borrow();
        let objects = self.objects.borrow();
        let idle = objects.iter().filter(|(name, _)| !running.contains_key(name));
        let next = (idle.filter_map(|(_, (store, _))| store.alarm.get()))
            .chain(self.timers.borrow().keys().map(|(at, _)| *at))
            .chain(self.late.borrow().iter().map(|(at, _)| *at))
            .min();
        next.filter(|next| *next <= horizon).inspect(|next| self.jump_to(*next)).is_some()
    }

    pub fn jump_to(&self, at: Timestamp) {
        let now = self.now.get().max(at);
        self.now.set(now);
        let due: Vec<_> =
            self.timers.borrow_mut().extract_if(.., |(at, _), _| *at <= now).collect();
        due.into_iter().for_each(|(_, waker)| waker.wake());
        let landing: Vec<_> = self.late.borrow_mut().extract_if(.., |(at, _)| *at <= now).collect();
        for (_, request) in landing {
            self.carry_out(&request);
        }
    }

    /// True if anything moved.
    fn poll_alarms(&self) -> bool {
        let mut running = self.running.take();
        let mut moved = self.woken.0.swap(false, Ordering::Relaxed);
        for (name, (store, storage)) in self.objects.borrow().iter() {
            if !running.contains_key(name)
                && store.alarm.get().is_some_and(|at| at <= self.now.get())
            {
                let (alarm, store) = (APP.on_alarm(self.ctx(), storage.clone()), store.clone());
                let alarm = async move {
                    // Not sooner: a neighbour's crash must leave an alarm that has not rung.
                    store.alarm.set(None);
                    assert!(alarm.await.is_ok() || store.is_spent.get());
                    store.retries.set(0);
                };
                running.insert(name.clone(), Box::pin(alarm));
                moved = true;
            }
        }
        let waker = Waker::from(self.woken.clone());
        self.in_alarm.set(true);
        running.retain(|_, alarm| {
            self.crashed.get() || alarm.as_mut().poll(&mut Context::from_waker(&waker)).is_pending()
        });
        self.in_alarm.set(false);
        if self.crashed.take() {
            for name in take(&mut running).keys() {
                self.object(name).0.retry_alarm(self.now.get());
            }
            for (store, storage) in self.objects.borrow_mut().values_mut() {
                *storage = Storage::new(store.clone());
            }
        }
        self.running.replace(running);
        moved || self.woken.0.load(Ordering::Relaxed)
    }

    async fn may_crash(&self) {
        if self.in_alarm.get() && (self.crashed.get() || (self.crashes.borrow_mut())()) {
            self.crashed.set(true);
            pending::<()>().await;
        }
    }

    pub fn carry_out(&self, request: &Request) -> Response {
        let served =
            self.handlers.borrow_mut().iter_mut().rev().find_map(|handler| handler(request));
        served.unwrap_or_else(|| self.github.borrow_mut().answer(request, self.now.get()))
    }

    fn object(&self, name: &ObjectName) -> Stored {
        let new = || {
            let store = Rc::new(Sqlite::new());
            (store.clone(), Storage::new(store))
        };
        self.objects.borrow_mut().entry(name.clone()).or_insert_with(new).clone()
    }

    fn next_number(&self) -> u64 {
        self.counter.replace(self.counter.get() + 1)
    }

    pub fn spend_quota(&self, is_spent: bool) {
        self.objects.borrow().values().for_each(|(store, _)| store.is_spent.set(is_spent));
    }

    pub fn wipe(&self) {
        drop((self.running.take(), self.objects.take()));
    }

    pub fn sql(&self, name: &ObjectName, sql: &str) -> Vec<Vec<Value>> {
        self.object(name).0.query(sql, &[]).unwrap()
    }

    pub fn stored_text(&self) -> String {
        let section = |(name, (store, _)): (&ObjectName, &Stored)| {
            let ObjectName { class, name } = name;
            let alarm = store.alarm.get().map_or("none".into(), |at| at.to_string());
            format!("{SECTION}{class:?} {name} {alarm}\n{}\n", store.dump())
        };
        let objects = self.objects.borrow();
        objects.iter().filter(|(name, _)| name.class != ObjectClass::Scratch).map(section).collect()
    }

    pub fn restore(&self, stored_text: &str) {
        use ObjectClass::{Account, Directory, Repository, Thread};
        self.wipe();
        for section in stored_text.split(SECTION).skip(1) {
            let (head, dump) = section.split_once('\n').unwrap();
            let [class, name, alarm] = head.split(' ').collect::<Vec<_>>()[..] else {
                panic!("{head}")
            };
            let mut classes = [Thread, Repository, Account, Directory].into_iter();
            let class = classes.find(|it| format!("{it:?}") == class).unwrap();
            let store = Rc::new(Sqlite::load(dump));
            store.alarm.set(alarm.parse().ok());
            let name = ObjectName { class, name: name.into() };
            self.objects.borrow_mut().insert(name, (store.clone(), Storage::new(store)));
        }
    }
}

/// Holds one invocation to the Free plan's limit.
struct Invocation {
    runtime: Rc<Runtime>,
    subrequests: Cell<u32>,
}

#[async_trait(?Send)]
impl Http for Invocation {
    async fn send(&self, request: Request, timeout: Duration) -> Result<Response> {
        let runtime = &self.runtime;
        self.subrequests.set(self.subrequests.get() + 1);
        assert!(self.subrequests.get() < 50, "too many subrequests, at {}", request.url);
        runtime.may_crash().await;
        runtime
            .exchanges
            .borrow_mut()
            .push(Exchange { at: runtime.now.get(), request: request.clone() });
        let fault = (runtime.faults.borrow_mut())(&request);
        let response = match fault {
            None => runtime.carry_out(&request),
            Some(Fault::Answer(response)) => response,
            Some(Fault::Slow(delay)) if delay < timeout => {
                runtime.sleep(delay).await;
                runtime.carry_out(&request)
            }
            Some(Fault::Hang | Fault::Slow(_)) => {
                runtime.sleep(timeout).await;
                return Err(Error::Unavailable(format!(
                    "No answer from {}: timed out",
                    request.origin()
                )));
            }
            Some(Fault::LandThenFail) => {
                runtime.carry_out(&request);
                Response::empty(502)
            }
            Some(Fault::LandLate(delay)) => {
                runtime.late.borrow_mut().push((runtime.now.get() + delay, request));
                Response::empty(502)
            }
        };
        runtime.may_crash().await;
        Ok(response)
    }
}

/// A call shows as a request, so that it can be served and made to fail like any other.
#[async_trait(?Send)]
impl Ai for Runtime {
    async fn run(&self, model: &str, input: &Value, timeout: Duration) -> Result<Response> {
        let request =
            Request::new(Method::Post, format!("{WORKERS_AI_URL}/{model}")).json(input)?;
        let runtime = self.this.upgrade().unwrap();
        Invocation { runtime, subrequests: Cell::default() }.send(request, timeout).await
    }
}

#[async_trait(?Send)]
impl Objects for Runtime {
    async fn send(&self, to: &ObjectName, mut request: Request) -> Result<Response> {
        self.may_crash().await;
        self.object_requests.update(|count| count + 1);
        let ctx = self.ctx();
        let mut body = Buffered::new(&ctx, take(&mut request.body));
        let response = APP.on_object_request(ctx, self.object(to).1, request, &mut body).await;
        self.may_crash().await;
        Ok(response)
    }
}

/// Takes its timer back when a sleep is dropped, so that time does not jump to it.
struct Timer<'a>(&'a Runtime, (Timestamp, u64));

impl Drop for Timer<'_> {
    fn drop(&mut self) {
        self.0.timers.borrow_mut().remove(&self.1);
    }
}

#[async_trait(?Send)]
impl Clock for Runtime {
    fn now(&self) -> Timestamp {
        self.now.get()
    }

    async fn sleep(&self, duration: Duration) {
        let timer = Timer(self, (self.now.get() + duration, self.next_number()));
        poll_fn(|context| {
            if self.now.get() >= timer.1.0 {
                return Poll::Ready(());
            }
            self.timers.borrow_mut().insert(timer.1, context.waker().clone());
            Poll::Pending
        })
        .await;
    }
}

/// Real RSA signatures are checked in workerd.
#[async_trait(?Send)]
impl Crypto for Runtime {
    async fn sign_rs256(&self, _key: &[u8], _message: &[u8]) -> Result<Vec<u8>> {
        Ok(b"signed".to_vec())
    }

    async fn verify_rs256(&self, _jwk: &Value, _message: &[u8], signature: &[u8]) -> Result<bool> {
        Ok(signature == b"signed")
    }

    async fn verify_ed25519(&self, _key: &[u8], _message: &[u8], signature: &[u8]) -> Result<bool> {
        Ok(signature == b"signed")
    }

    async fn verify_hmac(&self, secret: &str, message: &[u8], mac: &[u8]) -> Result<bool> {
        Ok(hmac(secret, message) == mac)
    }

    fn random(&self) -> Result<[u8; 16]> {
        Ok(u128::from(self.next_number()).to_be_bytes())
    }
}

impl Log for Runtime {
    fn write(&self, line: &Value) {
        self.logs.borrow_mut().push(line.clone());
    }
}
