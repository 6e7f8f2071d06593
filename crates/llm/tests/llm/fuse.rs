//! The fuse, against stand-ins on loopback: 127.0.0.2 plays a provider, and 127.0.0.3 any other site.

use greenroom_llm::{Mark, Mock, Protocol, Settings};
use reqwest::Proxy;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};

use crate::rig::*;

const BLOWN: &str = "the fuse stopped a call to the real provider 127.0.0.2";

/// Answers every request with 200, those inside a tunnel too, and hands over their heads.
async fn stand_in(ip: &str) -> (String, UnboundedReceiver<String>) {
    let listener = TcpListener::bind((ip, 0)).await.unwrap();
    let address = listener.local_addr().unwrap().to_string();
    let (seen, heads) = unbounded_channel();
    tokio::spawn(async move {
        loop {
            let mut socket = BufReader::new(listener.accept().await.unwrap().0);
            if socket.fill_buf().await.unwrap().first() == Some(&5) {
                _ = seen.send(socks_handshake(&mut socket).await);
            }
            let mut request = head(&mut socket).await;
            if request.starts_with("CONNECT") {
                _ = seen.send(request);
                socket.write_all(b"HTTP/1.1 200 OK\r\n\r\n").await.unwrap();
                request = head(&mut socket).await;
            }
            _ = seen.send(request);
            _ = socket
                .write_all(b"HTTP/1.1 200 OK\r\nContent-Length: 7\r\n\r\nreached")
                .await;
        }
    });
    (address, heads)
}

async fn head(socket: &mut BufReader<TcpStream>) -> String {
    let mut head = String::new();
    while socket
        .read_line(&mut head)
        .await
        .is_ok_and(|length| length > 2)
    {}
    head
}

/// Gives the name that was asked for.
async fn socks_handshake(socket: &mut BufReader<TcpStream>) -> String {
    socket.read_exact(&mut [0; 3]).await.unwrap();
    socket.write_all(&[5, 0]).await.unwrap();
    socket.read_u32().await.unwrap();
    let mut name = vec![0; socket.read_u8().await.unwrap().into()];
    socket.read_exact(&mut name).await.unwrap();
    socket.read_u16().await.unwrap();
    socket
        .write_all(&[5, 0, 0, 1, 0, 0, 0, 0, 0, 0])
        .await
        .unwrap();
    String::from_utf8(name).unwrap()
}

async fn fused(env: &[(&str, &str)]) -> Rig {
    let config = format!("block = ['127.0.0.2', 'provider.localhost']\n{ROLES}");
    Rig::start(&load(&here(), &config).unwrap(), env).await
}

async fn get(rig: &Rig, url: &str) -> String {
    let client = client()
        .proxy(Proxy::all(rig.mock.url()).unwrap())
        .build()
        .unwrap();
    client.get(url).send().await.unwrap().text().await.unwrap()
}

/// The whole reply to a request inside a tunnel.
async fn tunnel(rig: &Rig, address: &str) -> String {
    let mut socket = BufReader::new(
        TcpStream::connect(("127.0.0.1", rig.mock.port()))
            .await
            .unwrap(),
    );
    socket
        .write_all(format!("CONNECT {address} HTTP/1.1\r\nHost: {address}\r\n\r\n").as_bytes())
        .await
        .unwrap();
    assert!(head(&mut socket).await.starts_with("HTTP/1.1 200"));
    socket
        .write_all(b"GET /inside HTTP/1.1\r\n\r\n")
        .await
        .unwrap();
    let mut reply = String::new();
    soon(socket.read_to_string(&mut reply)).await.unwrap();
    reply
}

#[tokio::test]
async fn python_cannot_reach_a_provider_even_if_the_user_exempts_every_host() {
    let rig = fused(&[("NO_PROXY", "*")]).await;
    let ((provider, mut leaked), (site, _)) =
        (stand_in("127.0.0.2").await, stand_in("127.0.0.3").await);
    let output = rig
        .run("python", &["sdks/past_the_mock.py", &provider, &site])
        .await;
    assert_eq!(
        output,
        "PermissionDeniedError\nAPIConnectionError\nreached\n"
    );
    assert!(leaked.try_recv().is_err());
    assert_eq!(rig.problems().await, [BLOWN]);
}

#[tokio::test]
async fn node_cannot_either_and_keeps_its_own_options() {
    let rig = fused(&[("NODE_OPTIONS", "--title=mine")]).await;
    let ((provider, mut leaked), (site, _)) =
        (stand_in("127.0.0.2").await, stand_in("127.0.0.3").await);
    let output = rig
        .run("node", &["sdks/past-the-mock.js", &provider, &site])
        .await;
    let refusals = format!("Greenroom: {BLOWN}\n").repeat(6);
    let by_name = "Greenroom: the fuse stopped a call to the real provider eu.provider.localhost";
    assert_eq!(output, format!("{refusals}{by_name}\nreached mine\n"));
    assert!(leaked.try_recv().is_err());
    let calls = rig.control.calls_since(Mark::default()).await.unwrap();
    let blown = calls
        .iter()
        .map(|call| (call.protocol, call.error.is_some()));
    assert_eq!(blown.collect::<Vec<_>>(), [(Protocol::Fuse, true); 7]);
}

#[tokio::test]
async fn other_traffic_passes_and_loopback_never_meets_the_users_proxy() {
    let ((own, mut proxied), (site, mut heads)) =
        (stand_in("127.0.0.1").await, stand_in("127.0.0.3").await);
    let rig = fused(&[("HTTP_PROXY", &own), ("https_proxy", &own)]).await;
    assert_eq!(
        get(&rig, &format!("http://{site}/page?q=1")).await,
        "reached"
    );
    assert!(
        heads
            .recv()
            .await
            .unwrap()
            .starts_with("GET /page?q=1 HTTP/1.1")
    );
    assert!(tunnel(&rig, &site).await.ends_with("reached"));
    assert!(proxied.try_recv().is_err());
    assert_eq!(rig.problems().await, [""; 0]);
}

#[tokio::test]
async fn other_traffic_goes_through_the_users_proxy_with_its_password() {
    let (own, mut proxied) = stand_in("127.0.0.1").await;
    let own = format!("http://me:pw@{own}");
    let rig = fused(&[("HTTP_PROXY", &own), ("https_proxy", &own)]).await;
    assert_eq!(get(&rig, "http://site.test/page").await, "reached");
    assert!(tunnel(&rig, "site.test:443").await.ends_with("reached"));
    for start in ["GET http://site.test/page ", "CONNECT site.test:443 "] {
        let head = proxied.recv().await.unwrap();
        assert!(
            head.starts_with(start) && head.contains("Basic bWU6cHc="),
            "{head}"
        );
    }
}

#[tokio::test]
async fn the_users_proxy_may_speak_socks() {
    let (own, mut proxied) = stand_in("127.0.0.1").await;
    let rig = fused(&[("ALL_PROXY", &format!("socks5://{own}"))]).await;
    assert!(tunnel(&rig, "site.test:443").await.ends_with("reached"));
    assert_eq!(proxied.recv().await.unwrap(), "site.test");
}

#[tokio::test]
async fn real_keys_are_replaced_under_any_name_and_other_secrets_are_not() {
    let real = "0123456789abcdef0123456789";
    let replaced = [
        ("OPENAI_API_KEY", real),
        ("A_COPY", real),
        ("ANTHROPIC_AUTH_TOKEN", "x"),
        ("APP_DEEPSEEK_KEY", "x"),
        ("LLM_SECRET", "sk-ant-api03-x"),
    ];
    let kept = [
        ("STRIPE_API_KEY", "sk_test_x"),
        ("SPARK_KEY", "x"),
        ("OPENAI_MODEL", "x"),
    ];
    let rig = fused(&[replaced.as_slice(), &kept].concat()).await;
    let variables = rig.mock.variables();
    for (name, _) in replaced {
        assert_eq!(variables[name], "sk-greenroom-dummy-key");
    }
    assert!(kept.iter().all(|(name, _)| !variables.contains_key(*name)));
}

#[tokio::test]
async fn without_the_fuse_services_are_left_alone() {
    let mock = Mock::start(&studio(), Settings::default()).await.unwrap();
    assert!(mock.variables().is_empty());
}

#[tokio::test]
async fn only_a_host_for_containers_opens_the_mock_beyond_one_address() {
    let closed = Rig::new().await;
    assert!(
        TcpStream::connect(("127.0.0.3", closed.mock.port()))
            .await
            .is_err()
    );
    let script = load(&here(), &format!("host = '127.0.0.3'\n{ROLES}")).unwrap();
    let open = Rig::start(&script, &[]).await;
    assert!(open.mock.url().starts_with("http://127.0.0.3:"));
    assert!(open.ask(&[user("Hello")]).await.starts_with("Hello there"));
}
