"""A stand-in for Discord on loopback: its REST routes, its gateway, and its documented limits."""

import asyncio
import json
from itertools import count

from aiohttp import web

APPLICATION, GUILD, CHANNEL, BOT = 10, 20, 30, 40
TOKEN = "stand-in"
MANAGE_CHANNELS, EPHEMERAL = 1 << 4, 1 << 6
COMMAND, AUTOCOMPLETE = 2, 4
DEFERRED, CHOICES = 5, 8


def user(id_):
    return {"id": str(id_), "username": f"user{id_}", "discriminator": "0", "avatar": None}


def as_json(value, status=200):
    """The library reads JSON only under exactly this content type."""
    headers = {"Content-Type": "application/json"}
    return web.Response(body=json.dumps(value).encode(), status=status, headers=headers)


class Discord:
    def __init__(self):
        self.commands = []
        self.posts = []
        """Each message that people would see: its channel, and its body."""
        self.replies = {}
        """For each interaction: its first response, and then its follow-ups."""
        self.refuse = lambda channel, body: None
        """It may give a status with which to fail a message."""
        self.lose_next_reply = False
        self.faults = []
        self._ids = count(1000)
        self._socket = None
        self.connected = asyncio.Event()

    async def start(self):
        app = web.Application()
        app.router.add_get("/gateway", self._gateway)
        app.router.add_get("/api/users/@me", self._me)
        app.router.add_get("/api/oauth2/applications/@me", self._application)
        app.router.add_put("/api/applications/{id}/commands", self._register)
        app.router.add_post("/api/interactions/{id}/{token}/callback", self._respond)
        app.router.add_post("/api/webhooks/{application}/{id}", self._follow_up)
        app.router.add_post("/api/users/@me/channels", self._open_direct)
        app.router.add_post("/api/channels/{id}/messages", self._post)
        self._runner = web.AppRunner(app)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.address = f"127.0.0.1:{self._runner.addresses[0][1]}"

    async def stop(self):
        await self._runner.cleanup()

    async def _me(self, request):
        if request.headers["Authorization"] != f"Bot {TOKEN}":
            return as_json({"message": "401: Unauthorized", "code": 0}, 401)
        return as_json(user(BOT))

    async def _application(self, request):
        texts = dict.fromkeys(["name", "description", "verify_key"], "")
        flags = {"bot_public": False, "bot_require_code_grant": False}
        return as_json({"id": APPLICATION, "icon": None, "owner": user(1), **texts, **flags})

    async def _register(self, request):
        self.commands = await request.json()
        described = [*self.commands, *(o for each in self.commands for o in each["options"])]
        self.faults += [each for each in described if not 0 < len(each["description"]) <= 100]
        return as_json([])

    async def _gateway(self, request):
        self._socket = socket = web.WebSocketResponse()
        await socket.prepare(request)
        await socket.send_json({"op": 10, "d": {"heartbeat_interval": 40_000}})
        async for message in socket:
            op = message.json()["op"]
            if op == 1:
                await socket.send_json({"op": 11})
            elif op == 2:
                resume = {"session_id": "s", "resume_gateway_url": f"ws://{self.address}/gateway"}
                await self._dispatch("READY", {"user": user(BOT), "guilds": [], **resume})
                self.connected.set()
        self.connected.clear()
        return socket

    async def _dispatch(self, kind, data):
        await self._socket.send_json({"op": 0, "t": kind, "s": next(self._ids), "d": data})

    async def interact(self, account, name, /, *, kind=COMMAND, manages=False, id_=None, **options):
        """Use a slash command. Gives the list that the bot's responses will arrive in."""
        id_ = id_ or next(self._ids)
        replies = self.replies[str(id_)] = []
        given = [
            {"name": key, "type": 6 if key == "account" else 3, "value": str(value)}
            | ({"focused": True} if kind == AUTOCOMPLETE else {})
            for key, value in ((key.rstrip("_"), value) for key, value in options.items())
        ]
        named = {each["value"]: user(each["value"]) for each in given if each["type"] == 6}
        member = {"user": user(account), "roles": [], "flags": 0}
        interaction = {
            **{"id": id_, "token": str(id_), "type": kind, "version": 1, "guild_id": GUILD},
            "application_id": APPLICATION,
            "attachment_size_limit": 10_000_000,
            "channel": {"id": CHANNEL, "type": 0, "name": "table", "position": 0},
            "member": member | {"permissions": str(MANAGE_CHANNELS if manages else 0)},
            "data": {"name": name, "type": 1, "options": given, "resolved": {"users": named}},
        }
        await self._dispatch("INTERACTION_CREATE", interaction)
        return replies

    async def _respond(self, request):
        body, id_ = await request.json(), request.match_info["id"]
        choices = body.get("data", {}).get("choices", [])
        if len(choices) > 25 or any(not 0 < len(each["name"]) <= 100 for each in choices):
            self.faults.append(body)
        self.replies[id_].append(body)
        return as_json({"interaction": {"id": id_, "type": COMMAND}})

    async def _follow_up(self, request):
        if request.content_type == "application/json":
            body = await request.json()
        else:
            form = await request.post()
            body = json.loads(form["payload_json"]) | {
                "file": form["files[0]"].file.read().decode()
            }
        self.replies[request.match_info["id"]].append(body)
        return self._message(CHANNEL, body)

    async def _open_direct(self, request):
        account = (await request.json())["recipient_id"]
        return as_json({"id": account, "type": 1, "recipients": [user(account)]})

    async def _post(self, request):
        channel, body = int(request.match_info["id"]), await request.json()
        if status := self.refuse(channel, body):
            return as_json({"message": "Missing Access", "code": 50001}, status)
        is_repeat = any(body["nonce"] == earlier["nonce"] for _, earlier in self.posts)
        if not (is_repeat and body["enforce_nonce"]):
            self.posts.append((channel, body))
        if self.lose_next_reply:
            self.lose_next_reply = False
            return as_json({"message": "lost on the way back", "code": 0}, 503)
        return self._message(channel, body)

    def _message(self, channel, body):
        content = body["content"]
        pings_freely = body.get("allowed_mentions", {}).get("parse") != []
        if not 0 < len(content.encode("utf-16-le")) <= 4000 or len(body.get("nonce", "")) > 25:
            self.faults.append(body)
        if pings_freely:
            self.faults.append(body)
        fields = {"id": next(self._ids), "channel_id": channel, "author": user(BOT), "type": 0}
        return as_json(fields | {"content": content})

    def told(self, channel=CHANNEL):
        return "\n".join(body["content"] for where, body in self.posts if where == channel)
