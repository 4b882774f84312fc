import asyncio
import random

import pytest

from hookline import AsyncHookline, HookApp, HooklineError

SECRET = "whsec_" + "A" * 32


def run(stage, scenario, **options):
    async def main():
        async with AsyncHookline(**{**stage.options, **options}) as hookline:
            # The first answer shows that the type has no slow hook.
            await hookline.send("order.paid", "first", idempotency_key="订单-1")
            return await scenario(hookline)

    return asyncio.run(main())


def send_many(hookline, count, sessions=1):
    sends = (hookline.send("order.paid", n, session_key=n % sessions) for n in range(count))
    return asyncio.gather(*sends, return_exceptions=True)


def stored_in(seen, session):
    return [event["data"] for event in seen["stored"] if event["sessionKey"] == str(session)]


def test_concurrent_sends_share_requests_in_order_and_keep_their_own_answers(stage):
    async def scenario(hookline):
        conflict = hookline.send("order.paid", "other", idempotency_key="订单-1")
        return await asyncio.gather(send_many(hookline, 250), conflict, return_exceptions=True)

    answers, conflict = run(stage.set(), scenario)
    seen = stage.observe()
    assert [(event["id"], event["data"]) for event in seen["stored"][1:]] == [(a.id, n) for n, a in enumerate(answers)]
    assert seen["requests"] < 12
    assert (conflict.code, conflict.idempotency_key) == ("idempotency_conflict", "订单-1")
    assert conflict.request_id


@pytest.mark.parametrize("seed", range(6))
def test_sessions_stay_in_order_and_nothing_is_stored_twice_whatever_fails(stage, seed):
    kinds = ["pass", "lose", *({"status": status} for status in (413, 429, 500, 503))]
    # Only a batch may meet a 413, and which request is one depends on timing. So a send may fail with it.
    stage.set(faults=["pass", *random.Random(seed).choices(kinds, k=8)])
    answers = run(stage, lambda hookline: send_many(hookline, 60, sessions=3), max_retries=8)
    refused = {n for n, answer in enumerate(answers) if isinstance(answer, Exception)}
    assert {answers[n].status for n in refused} <= {413}
    seen = stage.observe()
    for session in range(3):
        stored = stored_in(seen, session)
        assert stored == sorted(set(stored))
        assert set(range(session, 60, 3)) - refused <= set(stored)


def test_a_batch_that_is_too_large_is_split(stage):
    answers = run(stage.set(faults=["pass", "pass", {"status": 413}]), lambda hookline: send_many(hookline, 41))
    assert {answer.verdict for answer in answers} == {"allow"}
    assert stage.observe()["requests"] <= 7


def test_each_send_of_a_failed_batch_has_its_own_error(stage):
    errors = run(stage.set(faults=["pass"], outage={"status": 503}), lambda h: send_many(h, 10), max_retries=0)
    assert {error.status for error in errors} == {503}
    assert len({error.idempotency_key for error in errors}) == 10


def test_sends_in_a_batch_time_out_and_are_cancelled_one_by_one(stage):
    async def scenario(hookline):
        patient = [asyncio.create_task(hookline.send("order.paid", n)) for n in range(3)]
        await asyncio.sleep(0)
        with pytest.raises(HooklineError, match="did not answer"):
            await hookline.with_options(timeout=0.05, max_retries=0).send("order.paid")
        assert not any(task.done() for task in patient)
        for task in patient:
            task.cancel()
        await asyncio.wait(patient)
        # The batch's request ends too.
        others = asyncio.all_tasks() - {asyncio.current_task()}
        assert not others or not (await asyncio.wait(others, timeout=20))[1]

    run(stage.set(faults=["pass"], outage="hang"), scenario)


def test_a_type_with_a_slow_hook_goes_alone(stage, serve):
    async def be_slow(event):
        await asyncio.sleep(0.03)

    config = {"url": serve(HookApp(be_slow, secret=SECRET)), "secret": SECRET}
    stage.set(hooks=[{"kind": "http", "mode": "blocking", "events": ["order.*"], "config": config}])
    run(stage, lambda hookline: send_many(hookline, 10))
    assert stage.observe()["requests"] == 11


def test_batching_can_be_turned_off(stage):
    run(stage.set(), lambda hookline: send_many(hookline, 10), batch=False)
    assert stage.observe()["requests"] == 11
